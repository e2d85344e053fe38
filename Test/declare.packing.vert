row_major cbuffer Inherited { float2x3 inherited; column_major float2x3 excepted; };

// A typedef keeps the orientation that was in force where it was written.
#pragma pack_matrix(row_major)
typedef float2x3 Rows;
#pragma pack_matrix(column_major)

cbuffer Matrices : register(b1, space2) {
    Rows rows : packoffset(c0);
    matrix<float, 2, 3> columns : packoffset(c2);
    row_major float2x3 stated : packoffset(c5);
    unsigned int2 pair : packoffset(c7.z);
};

float4 main() : SV_Position
{
    return float4(rows[0] + columns[0] + stated[0], pair.x);
}
