import { Box3, LoadingManager, Mesh, PerspectiveCamera, PMREMGenerator, Scene, Sphere, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** Draws a glTF in the element until the signal ends it. Answers with the number of triangles. */
export async function showModel(
  host: HTMLElement,
  bytes: ArrayBuffer,
  files: Map<string, string>,
  signal: AbortSignal,
): Promise<number> {
  // A model may name textures on any host; only what is inside it or among its `files` is loaded.
  const inside = new LoadingManager().setURLModifier((url) =>
    /^(blob|data):/.test(url) ? url : (files.get(url) ?? 'data:,'),
  );
  const { scene: model } = await new GLTFLoader(inside).setMeshoptDecoder(MeshoptDecoder).parseAsync(bytes, '');
  signal.throwIfAborted();

  const renderer = new WebGLRenderer({ antialias: true, alpha: true });
  renderer.setPixelRatio(devicePixelRatio);
  const scene = new Scene().add(model);
  scene.environment = new PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 64 }).texture;
  const { center, radius } = new Box3().setFromObject(model).getBoundingSphere(new Sphere());
  const camera = new PerspectiveCamera(40, 1, radius / 100, radius * 100);
  camera.position
    .set(1, 0.7, 1.4)
    .setLength(radius * 3.2)
    .add(center);

  const controls = new OrbitControls(camera, renderer.domElement);
  const draw = () => renderer.render(scene, camera);
  controls.target.copy(center);
  controls.listenToKeyEvents(host);
  controls.update();
  controls.addEventListener('change', draw);
  const resizing = new ResizeObserver(() => {
    camera.aspect = host.clientWidth / host.clientHeight;
    camera.updateProjectionMatrix();
    renderer.setSize(host.clientWidth, host.clientHeight);
    draw();
  });
  resizing.observe(host);
  host.append(renderer.domElement);
  signal.addEventListener('abort', () => {
    resizing.disconnect();
    controls.dispose();
    renderer.dispose();
    renderer.forceContextLoss();
    renderer.domElement.remove();
  });

  let corners = 0;
  model.traverse((part) => {
    if (part instanceof Mesh) corners += (part.geometry.index ?? part.geometry.attributes.position).count;
  });
  return Math.floor(corners / 3);
}
