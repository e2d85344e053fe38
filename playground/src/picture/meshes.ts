// The shapes that a vertex shader is given, as lists of triangles. They lie in Vulkan's clip space,
// where Y points down, so that they can be seen without a transform. The letter alone has Y up.

/** By semantic. An input takes as many components as it has. */
export type Vertex = Record<"POSITION" | "NORMAL" | "COLOR" | "TEXCOORD", number[]>;

const WHITE = [1, 1, 1, 1];
const BALL = { slices: 10, rings: 6 };

/** A vertex of a flat shape. Its normal is slanted, so that it is grey if taken for a colour. */
function flatVertex(x: number, y: number, colour = WHITE): Vertex {
  return {
    POSITION: [x, y, 0.5, 1],
    NORMAL: [0.577, 0.577, 0.577, 0],
    COLOR: colour,
    TEXCOORD: [(x + 1) / 2, (y + 1) / 2, 0, 1],
  };
}

/** The two triangles of a square whose corners are at 0 and 1. */
function quad(corner: (u: number, v: number) => Vertex): Vertex[] {
  return [corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 0), corner(1, 1), corner(0, 1)];
}

function rectangle(x: number, y: number, width: number, height: number): Vertex[] {
  return quad((u, v) => flatVertex(x + u * width, y + v * height));
}

/** It is flattened in depth, so that it stays between the near and the far plane. */
function ball(radius: number, y: number, z: number): Vertex[] {
  const vertexAt = (u: number, v: number): Vertex => {
    const [around, down] = [2 * Math.PI * u, Math.PI * v];
    const across = Math.sin(down);
    const [nx, ny, nz] = [-across * Math.sin(around), -Math.cos(down), across * Math.cos(around)];
    return {
      POSITION: [nx * radius, y + ny * radius, z + nz / 10, 1],
      NORMAL: [nx, ny, nz, 0],
      COLOR: [1, 0.8, 0.4, 1],
      TEXCOORD: [u, v, 0, 1],
    };
  };
  const { slices, rings } = BALL;
  return Array.from({ length: slices * rings }, (_, face) =>
    quad((u, v) =>
      vertexAt(((face % slices) + u) / slices, (Math.floor(face / slices) + v) / rings),
    ),
  ).flat();
}

const FLOOR = quad((u, v) => ({
  POSITION: [2 * u - 1, 1, 0.99 * (1 - v), 1],
  NORMAL: [0, -1, 0, 0],
  COLOR: WHITE,
  TEXCOORD: [u, v, 0, 1],
}));

export const MESHES = {
  triangle: [
    flatVertex(0, -0.75, [1, 0, 0, 1]),
    flatVertex(0.75, 0.75, [0, 1, 0, 1]),
    flatVertex(-0.75, 0.75, [0, 0, 1, 1]),
  ],
  square: rectangle(-1, -1, 2, 2),
  "letter F": [
    ...rectangle(-0.5, -0.8, 0.3, 1.6),
    ...rectangle(-0.2, 0.5, 0.75, 0.3),
    ...rectangle(-0.2, -0.1, 0.5, 0.3),
  ],
  ball: ball(0.8, 0, 0.5),
  "ball and floor": [...FLOOR, ...ball(0.7, -0.5, 0.15)],
};

export type MeshName = keyof typeof MESHES;
