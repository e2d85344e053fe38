// Traces glossy beads on a polished floor. Shadows and occlusion have closed forms for spheres, so
// the picture has no noise. The program finds every name here through reflection.

struct Bead {
    float3 centre;
    float radius;
    float hue;
};

cbuffer Scene : register(b0) {
    float3 eye;
    float3 target;
    float2 size;
    float beadCount;
};
StructuredBuffer<Bead> beads : register(t0);
RWStructuredBuffer<uint> picture : register(u0);

static const float3 sun = normalize(float3(-0.55, 0.75, -0.45));
static const float far = 1e5;

struct Ray {
    float3 origin, direction;

    float3 at(float distance) { return origin + distance * direction; }
};

struct Hit {
    float distance;
    float3 normal, colour;
    float gloss;
};

float3 rainbow(float hue)
{
    return pow(0.52 + 0.48 * cos(6.2832 * (hue - float3(0, 0.31, 0.6))), 1.8);
}

float3 sky(float3 direction)
{
    float lamp = smoothstep(0.93, 0.97, dot(direction, sun));
    return lerp(float3(0.012, 0.016, 0.035), float3(0.5, 0.62, 0.9),
                smoothstep(0.1, 1.0, direction.y)) + 16 * lamp;
}

Hit trace(Ray ray)
{
    Hit hit = {far, 0, 1, 0, 0.035, 0.042, 0.07, 0.06};
    if (ray.direction.y < 0)
        hit.distance = -ray.origin.y / ray.direction.y;
    for (uint i = 0; i < uint(beadCount); i++) {
        Bead bead = beads[i];
        float3 toCentre = bead.centre - ray.origin;
        float along = dot(toCentre, ray.direction);
        float3 aside = toCentre - along * ray.direction;
        float inside = bead.radius * bead.radius - dot(aside, aside);
        float distance = along - sqrt(max(inside, 0));
        if (inside > 0 && distance > 0 && distance < hit.distance) {
            hit.distance = distance;
            hit.normal = (ray.at(distance) - bead.centre) / bead.radius;
            hit.colour = rainbow(bead.hue);
            hit.gloss = 0.05;
        }
    }
    return hit;
}

// The light that reaches a point from the sun, from the sky, and off the beads.
float3 light(float3 position, float3 normal)
{
    float sunlit = saturate(dot(normal, sun)), open = 0.55 + 0.45 * normal.y;
    float3 glow = 0;
    for (uint i = 0; i < uint(beadCount); i++) {
        Bead bead = beads[i];
        float3 toCentre = bead.centre - position;
        float distance = length(toCentre), along = dot(toCentre, sun);
        float cover = saturate(dot(normal, toCentre) / distance) * pow(bead.radius / distance, 2);
        open *= 1 - cover;
        glow += cover * rainbow(bead.hue);
        if (along > 0)
            sunlit *= smoothstep(-0.15, 0.15, (length(toCentre - along * sun) - bead.radius) / along);
    }
    return sunlit * float3(1.7, 1.55, 1.35) + open * float3(0.45, 0.52, 0.7) + 2.5 * glow;
}

float3 radiance(Ray ray)
{
    float3 sum = 0;
    float weight = 1;
    for (int bounce = 0; bounce < 3; bounce++) {
        Hit hit = trace(ray);
        if (hit.distance >= far)
            return sum + weight * sky(ray.direction);

        float3 position = ray.at(hit.distance) + 0.002 * hit.normal;
        float haze = 1 - exp(-pow(length(position.xz) / 34, 2));
        float grazing = pow(1 - saturate(-dot(ray.direction, hit.normal)), 5);
        float mirror = lerp(hit.gloss, 0.6, grazing);
        float3 matte = (1 - mirror) * hit.colour * light(position, hit.normal);
        sum += weight * lerp(matte, sky(ray.direction), haze);
        weight *= mirror * (1 - haze);
        ray.origin = position;
        ray.direction = reflect(ray.direction, hit.normal);
    }
    return sum;
}

[numthreads(8, 8, 1)]
void main(uint2 pixel : SV_DispatchThreadID)
{
    if (any(pixel >= size))
        return;
    float3 forward = normalize(target - eye), right = normalize(cross(float3(0, 1, 0), forward));
    float3x3 camera = {right, cross(right, forward), forward};

    const int samples = 8;
    float3 colour = 0;
    for (int i = 0; i < samples; i++) {
        float2 offset = frac((i + 0.5) * float2(1, 3) / samples);
        float2 film = (pixel + offset - size / 2) / size.x;
        Ray ray = {eye, normalize(mul(float3(film, 1.25), camera))};
        colour += (1 - exp(-1.3 * radiance(ray))) / samples;
    }
    uint3 bytes = 255 * pow(colour, 1 / 2.2) + 0.5;
    picture[pixel.y * uint(size.x) + pixel.x] = bytes.r | bytes.g << 8 | bytes.b << 16 | 0xFF000000;
}
