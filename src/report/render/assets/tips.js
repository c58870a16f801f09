const tip = document.body.appendChild(Object.assign(document.createElement("div"), { className: "tip", hidden: true }));
for (const figure of document.querySelectorAll("figure:has(> script)")) {
  const svg = figure.querySelector("svg");
  const tips = JSON.parse(figure.querySelector("script").textContent);
  const point = (event) => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    // A bar has no y, since it is meant at any height.
    const distance = ([x, y]) => Math.hypot(x - at.x, y === null ? 0 : (y - at.y) / 3);
    const nearest = tips.reduce((best, one) => (best && distance(best) <= distance(one) ? best : one), null);
    tip.hidden = !nearest || distance(nearest) > 60;
    if (tip.hidden) return;
    tip.textContent = nearest[2];
    tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${event.clientY - 40}px`;
  };
  svg.addEventListener("pointermove", point);
  svg.addEventListener("pointerdown", point);
  svg.addEventListener("pointerleave", (event) => { tip.hidden ||= event.pointerType === "mouse"; });
}
addEventListener("scroll", () => { tip.hidden = true; });
