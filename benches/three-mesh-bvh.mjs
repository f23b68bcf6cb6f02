// Times three-mesh-bvh on the sets of rays that benches/compare uses, for the README's table.
//
//   npm install --no-save three three-mesh-bvh && node benches/three-mesh-bvh.mjs MODEL.obj|MODEL.ply ...
import { readFileSync } from "node:fs";
import { DoubleSide, PerspectiveCamera, Ray, Vector3 } from "three";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { PLYLoader } from "three/addons/loaders/PLYLoader.js";
import { mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";
import { MeshBVH, SAH } from "three-mesh-bvh";

const SIDE = 512;
const FOV = 0.8;

function load(file) {
  const bytes = readFileSync(file);
  const geometry = file.endsWith(".ply")
    ? new PLYLoader().parse(new Uint8Array(bytes).buffer)
    : new OBJLoader().parse(bytes.toString()).children[0].geometry;
  for (const name of Object.keys(geometry.attributes)) if (name !== "position") geometry.deleteAttribute(name);
  return geometry.index ? geometry : mergeVertices(geometry, 1e-9);
}

function hover(center, size) {
  const sides = size.toArray();
  const facing = new Vector3().setComponent(sides.indexOf(Math.min(...sides)), 1);
  const distance = (0.5 * Math.max(...sides)) / Math.tan(0.5 * FOV) + 0.25 * Math.min(...sides);
  const camera = new PerspectiveCamera((FOV * 180) / Math.PI, 1, 0.01 * distance, 10 * distance);
  if (facing.y === 1) camera.up.set(0, 0, 1);
  camera.position.copy(facing).addScalar(0.3).setLength(distance).add(center);
  camera.lookAt(center);
  camera.updateMatrixWorld();
  return Array.from({ length: SIDE * SIDE }, (_, n) => {
    const [x, y] = [n % SIDE, Math.floor(n / SIDE)].map((pixel) => (2 * pixel + 1) / SIDE - 1);
    const origin = new Vector3(x, -y, -1).unproject(camera);
    return new Ray(origin, origin.clone().sub(camera.position).normalize());
  });
}

function random(center, size) {
  return Array.from({ length: SIDE * SIDE }, () => {
    const origin = new Vector3().randomDirection().multiplyScalar(size.length()).add(center);
    const target = new Vector3().random().subScalar(0.5).multiply(size).add(center);
    return new Ray(origin, target.sub(origin).normalize());
  });
}

// The least milliseconds of three runs, and the last result.
function best(work) {
  let [least, result] = [Infinity];
  for (let round = 0; round < 3; round++) {
    const start = performance.now();
    result = work();
    least = Math.min(least, performance.now() - start);
  }
  return [least, result];
}

for (const file of process.argv.slice(2)) {
  const geometry = load(file);
  geometry.computeBoundingBox();
  const [center, size] = [geometry.boundingBox.getCenter(new Vector3()), geometry.boundingBox.getSize(new Vector3())];
  for (const [name, options] of Object.entries({ default: {}, SAH: { strategy: SAH } })) {
    const [build, tree] = best(() => new MeshBVH(geometry.clone(), options));
    const { roots, index } = MeshBVH.serialize(tree);
    const bytes = [...roots, index, geometry.attributes.position.array].reduce((sum, it) => sum + it.byteLength, 0);
    console.log(`${file}, ${name}: built in ${build.toFixed(1)} ms, ${((3 * bytes) / index.length).toFixed(1)} bytes a triangle`);
    for (const set of [hover, random]) {
      const rays = set(center, size);
      const [time, hits] = best(() => rays.filter((ray) => tree.raycastFirst(ray, DoubleSide)).length);
      console.log(`  ${set.name}: ${((1e6 * time) / rays.length).toFixed(0)} ns a ray, ${((100 * hits) / rays.length).toFixed(0)}% hit`);
    }
  }
}
