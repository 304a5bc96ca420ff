// `portal` on a cube, as a window on a sky that stays with the screen, and `shatter` on a plane. Click to shatter it.
import * as THREE from "three";
import createPortal from "./portal.js";
import createShatter from "./shatter.js";

const portal = createPortal({ space: "screen" });
const shatter = createShatter({ size: [960, 720], side: THREE.DoubleSide });

const cube = new THREE.Mesh(new THREE.BoxGeometry(1.5, 1.5, 1.5), portal);
cube.add(
    new THREE.LineSegments(new THREE.EdgesGeometry(cube.geometry), new THREE.LineBasicMaterial({ color: 0x7fe3d4 })),
);
cube.position.x = -1.5;

const plane = new THREE.Mesh(new THREE.PlaneGeometry(2.4, 1.8), shatter);
plane.position.x = 1.5;
plane.rotation.y = -0.4;

const scene = new THREE.Scene().add(cube, plane);
scene.background = new THREE.Color(0x262a35);
const camera = new THREE.PerspectiveCamera(40);
camera.position.z = 6;

const renderer = new THREE.WebGLRenderer({ antialias: true });
document.body.append(renderer.domElement);

function resize() {
    renderer.setPixelRatio(devicePixelRatio);
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
}

resize();
addEventListener("resize", resize);
addEventListener("pointermove", (event) => portal.point(event.clientX, event.clientY, innerWidth, innerHeight));
addEventListener("click", () => shatter.click());

renderer.setAnimationLoop((milliseconds) => {
    const seconds = milliseconds / 1000;
    cube.rotation.set(0.5 + 0.2 * seconds, 0.6 + 0.3 * seconds, 0);
    portal.update(seconds);
    shatter.update(seconds);
    renderer.render(scene, camera);
});
