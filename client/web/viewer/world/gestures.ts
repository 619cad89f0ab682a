// Moves the camera by mouse, touch, keys and buttons.
import type { Camera } from "./camera.js";
import { byId } from "../page/dom.js";

/** A pointer that travels less than this many pixels has tapped. */
const tapSlop = 5;

export function steerCamera(
  canvas: HTMLCanvasElement,
  camera: Camera,
  tapped: (x: number, y: number) => void,
): void {
  const pointers = new Map<number, { x: number; y: number }>();
  let travelled = 0;

  canvas.addEventListener("pointerdown", ({ pointerId, offsetX, offsetY }) => {
    canvas.setPointerCapture(pointerId);
    pointers.set(pointerId, { x: offsetX, y: offsetY });
    travelled = pointers.size > 1 ? Infinity : 0;
  });
  canvas.addEventListener("pointermove", ({ pointerId, offsetX: x, offsetY: y }) => {
    const last = pointers.get(pointerId);
    if (!last) return;
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(pointerId, { x, y });
    travelled += Math.hypot(x - last.x, y - last.y);
    if (other) {
      const before = Math.hypot(last.x - other.x, last.y - other.y) || 1;
      camera.zoom((Math.hypot(x - other.x, y - other.y) || 1) / before, other.x, other.y);
    } else if (travelled > tapSlop) {
      camera.pan(x - last.x, y - last.y);
    }
  });
  canvas.addEventListener("pointerup", ({ pointerId, offsetX, offsetY }) => {
    if (pointers.delete(pointerId) && travelled <= tapSlop) tapped(offsetX, offsetY);
  });
  canvas.addEventListener("pointercancel", ({ pointerId }) => pointers.delete(pointerId));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      camera.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 500)), event.offsetX, event.offsetY);
    },
    { passive: false },
  );

  const zoomIn = camera.zoom.bind(camera, 1.5, undefined, undefined);
  const zoomOut = camera.zoom.bind(camera, 1 / 1.5, undefined, undefined);
  const keys = new Map([
    ["ArrowLeft", camera.pan.bind(camera, 60, 0)],
    ["ArrowRight", camera.pan.bind(camera, -60, 0)],
    ["ArrowUp", camera.pan.bind(camera, 0, 60)],
    ["ArrowDown", camera.pan.bind(camera, 0, -60)],
    ["+", zoomIn],
    ["=", zoomIn],
    ["-", zoomOut],
  ]);
  canvas.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (!ctrlKey && !metaKey) keys.get(key)?.();
  });
  byId("zoom-in", HTMLElement).addEventListener("click", zoomIn);
  byId("zoom-out", HTMLElement).addEventListener("click", zoomOut);
  byId("fit", HTMLElement).addEventListener("click", camera.refit.bind(camera));
}
