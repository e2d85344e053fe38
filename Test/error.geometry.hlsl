// hlspv: -T gs_6_0
// hlspv: -T gs_6_0 -E bare
struct Vertex { float value : VALUE; };

[maxvertexcount(3)]
void main(triangle float a[2] : A, line float b[2] : B, inout LineStream<Vertex> first,
          inout LineStream<Vertex> second)
{
}

void bare(out Vertex vertex) { vertex.value = 0; }
