// Half a line's width, as a share of half the picture's width and height.
uniform vec2 halfWidth;

in vec4 start;
in vec4 end;
in vec4 corner;

flat out vec3 paint;

void main() {
    vec4 bond = entry(bonds, int(corner.x));
    vec4 from = viewProjection * vec4(placed(int(start.w), start.xyz + dent(int(start.w), start.xyz).xyz), 1.0);
    vec4 to = viewProjection * vec4(placed(int(end.w), end.xyz + dent(int(end.w), end.xyz).xyz), 1.0);
    vec2 along = normalize((to.xy / to.w - from.xy / from.w) / halfWidth + 1e-6);

    vec4 place = mix(from, to, corner.y);
    place.xy += vec2(-along.y, along.x) * halfWidth * corner.z * corner.w * place.w;
    bool isCutAway = dot(cutPlane.xyz, start.xyz + end.xyz) > 2.0 * cutPlane.w;
    gl_Position = bond.w > 0.0 && !isCutAway ? place : vec4(2.0, 2.0, 2.0, 1.0);
    paint = bond.rgb;
}
