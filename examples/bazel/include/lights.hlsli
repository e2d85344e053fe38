#pragma once

static const float PI = 3.14159265;

struct Light {
    float3 position;
    float range;
    float3 colour;
};

struct Surface {
    float3 position, normal, albedo;
    float roughness;
};

float3 shade(Light light, Surface surface, float3 toEye)
{
    float3 toLight = light.position - surface.position;
    float falloff = pow(saturate(1 - length(toLight) / light.range), 2);
    toLight = normalize(toLight);
    float3 reflected = surface.albedo / PI;
#if QUALITY > 0
    float3 halfway = normalize(toLight + toEye);
    float alpha = pow(surface.roughness, 4), facing = saturate(dot(surface.normal, halfway));
    float specular = alpha / (4 * PI * pow(facing * facing * (alpha - 1) + 1, 2));
#if QUALITY > 1
    specular *= lerp(0.04, 1, pow(1 - saturate(dot(toEye, halfway)), 5));
#else
    specular *= 0.04;
#endif
    reflected += specular;
#endif
    return reflected * light.colour * falloff * saturate(dot(surface.normal, toLight));
}
