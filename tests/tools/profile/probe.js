// Added to the end of a page by page_test.cpp. It uses the page as a reader would, and leaves what
// it saw in the element `seen`.
const all = selector => [...document.querySelectorAll(selector)];
const textsOf = selector => all(selector).map(node => node.textContent);
const brushes = CanvasRenderingContext2D.prototype;
const seen = {labels: [], arrows: 0, tips: []};
brushes.fillText = label => seen.labels.push(String(label));
brushes.fill = () => ++seen.arrows;
document.getElementById("calls").click();

const canvas = document.getElementById("pipes"), box = canvas.getBoundingClientRect();
for (let y = 4; y < 130; y += 13) {
  for (let x = 60; x < box.width; x += 40) {
    canvas.dispatchEvent(new PointerEvent("pointermove", {clientX: box.left + x, clientY: box.top + y}));
    seen.tips.push(document.getElementById("tip").textContent);
  }
}
const waiting = all("#sources tr").find(row => row.textContent.includes("ReduceSum"));
waiting.click();
Object.assign(seen, {
  advice: textsOf("#advice .advice"),
  target: document.querySelector(all("#advice a")[0].hash).textContent,
  waiting: [...waiting.cells].map(cell => cell.textContent),
  chosen: all(".chosen").length,
  buffers: all("#ub div").map(node => node.title),
  markup: all("img").length,
});
document.body.replaceChildren(Object.assign(document.createElement("pre"), {id: "seen", textContent: encodeURIComponent(JSON.stringify(seen))}));
