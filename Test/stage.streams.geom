// A stream can be passed on, and only the first stream with SV_Position has the built-in.
struct Spark { float4 position : SV_Position; };

void emit(inout PointStream<Spark> stream, Spark spark)
{
    stream.Append(spark);
    stream.RestartStrip();
}

[maxvertexcount(2)] [instance(2)]
void main(line Spark ends[2], uint instance : SV_GSInstanceID, inout PointStream<Spark> alive,
          inout PointStream<Spark> spent)
{
    alive.Append(ends[0]);
    emit(spent, ends[instance]);
}
