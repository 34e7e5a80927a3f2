// Widens each bond into a line of constant width on the screen. It follows table.glsl.

// Half a line's width along X and Y, in normalised device coordinates.
uniform vec2 halfWidth;

// The line's ends in the asset's frame. W is the chunk that the end moves with.
in vec4 start;
in vec4 end;
// The bond's index; 0 at the start or 1 at the end; -1 or 1 for the side; and a factor on the width.
in vec4 corner;

flat out vec3 lineColor;

vec4 toClip(vec4 lineEnd) {
    int chunk = int(lineEnd.w);
    return viewProjection * vec4(toWorld(chunk, lineEnd.xyz + dentAt(chunk, lineEnd.xyz).xyz), 1.0);
}

void main() {
    vec4 from = toClip(start);
    vec4 to = toClip(end);
    // The small term gives a direction to a line that is seen end on.
    vec2 along = normalize((to.xy / to.w - from.xy / from.w) / halfWidth + 1e-6);
    vec4 position = mix(from, to, corner.y);
    position.xy += vec2(-along.y, along.x) * halfWidth * corner.z * corner.w * position.w;

    vec4 colorAndHealth = tableEntry(bondTable, int(corner.x));
    bool isMiddleClipped = dot(clipPlane.xyz, start.xyz + end.xyz) > 2.0 * clipPlane.w;
    gl_Position = colorAndHealth.w > 0.0 && !isMiddleClipped ? position : OFF_SCREEN;
    lineColor = colorAndHealth.rgb;
}
