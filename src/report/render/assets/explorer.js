(() => {
  const { windows, command, start } = JSON.parse(document.getElementById("windows").textContent);
  const byId = (id) => document.getElementById(id);
  const YEAR = 365, LEFT = 46, BELOW = 22, HEIGHT = 280, BLUE = "#2b8ccb", ORANGE = "#d55e00";
  const lengths = windows.longest - windows.shortest + 1;
  const dateOf = (day) => new Date(Date.UTC(2001, 0, 1 + day)).toISOString().slice(5, 10);
  const days = Array.from({ length: YEAR }, (_, day) => dateOf(day));
  const percent = (share) => `${(100 * share).toFixed(2)}%`;
  const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
  let [entry, length] = [0, windows.shortest];

  const heat = Object.assign(document.createElement("canvas"), { width: YEAR, height: lengths });
  const brush = heat.getContext("2d");
  windows.t.forEach((t, at) => {
    brush.globalAlpha = Math.min(1, (Math.abs(t ?? 0) / 350) ** 1.5);
    brush.fillStyle = t > 0 ? BLUE : ORANGE;
    brush.fillRect(Math.floor(at / lengths), lengths - 1 - (at % lengths), 1, 1);
  });

  // Clears a picture and draws its months. Gives the pen, and the place of a day.
  function frame(canvas) {
    const width = canvas.clientWidth, pen = canvas.getContext("2d");
    [canvas.width, canvas.height] = [width * devicePixelRatio, HEIGHT * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui";
    pen.fillStyle = pen.strokeStyle = getComputedStyle(canvas).color;
    const x = (day) => LEFT + ((width - LEFT) * day) / YEAR;
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ").forEach((name, month) => pen.fillText(width < 420 ? name[0] : name, x(month * 30.4 + 4), HEIGHT - 6));
    return [pen, x];
  }

  function drawYear() {
    const [pen, x] = frame(byId("year"));
    const edges = windows.average.flatMap(([mean, spread]) => [mean - spread, mean + spread]);
    const [low, high] = [Math.min(...edges), Math.max(...edges)];
    const y = (value) => 8 + ((HEIGHT - BELOW - 16) * (high - value)) / (high - low || 1);
    for (const value of [low, 0, high]) pen.fillText(`${(100 * Math.expm1(value)).toFixed(0)}%`, 2, y(value) + 4);
    pen.globalAlpha = 0.15;
    for (const shift of [0, -YEAR]) pen.fillRect(x(Math.max(0, entry + shift)), 0, Math.max(0, x(entry + shift + length) - x(Math.max(0, entry + shift))), HEIGHT - BELOW);
    pen.fillStyle = pen.strokeStyle = BLUE;
    const band = new Path2D(), line = new Path2D();
    windows.average.forEach(([mean, spread], day) => { band.lineTo(x(day), y(mean + spread)); line.lineTo(x(day), y(mean)); });
    windows.average.toReversed().forEach(([mean, spread], back) => band.lineTo(x(YEAR - 1 - back), y(mean - spread)));
    pen.fill(band);
    [pen.globalAlpha, pen.lineWidth] = [1, 2];
    pen.stroke(line);
  }

  function drawMap() {
    const [pen, x] = frame(byId("map"));
    const y = (span) => ((HEIGHT - BELOW) * (windows.longest + 0.5 - span)) / lengths;
    pen.drawImage(heat, LEFT, 0, x(YEAR) - LEFT, HEIGHT - BELOW);
    for (const span of [10, 30, 50, 70]) pen.fillText(span, 20, y(span) + 4);
    pen.lineWidth = 2;
    pen.strokeRect(x(entry + 0.5) - 6, y(length) - 6, 12, 12);
  }

  function drawBars() {
    const years = [];
    for (let day = entry; day < windows.entries.length; day += YEAR) {
      const [first, last] = [windows.entries[day], windows.exits[day + length]];
      if (first !== null && last != null) years.push([windows.first_year + Math.floor(day / YEAR), Math.expm1((last - first) / 1e6)]);
    }
    const largest = Math.max(...years.map(([, change]) => Math.abs(change)));
    byId("bars").replaceChildren(...years.map(([year, change], at) => {
      const bar = Object.assign(document.createElement("div"), { title: `${year}: ${percent(change)}`, className: change < 0 ? "fell" : "" });
      bar.style.setProperty("--size", Math.abs(change) / largest);
      if (at % Math.ceil(years.length / 6) === 0) bar.dataset.year = year;
      return bar;
    }));
  }

  function choose(newEntry, newLength, isTyped) {
    [entry, length] = [((newEntry % YEAR) + YEAR) % YEAR, clamp(newLength, windows.shortest, windows.longest)];
    const at = entry * lengths + length - windows.shortest, t = windows.t[at];
    const side = (t ?? windows.mean[at]) < 0 ? "short" : "long", p = windows.reaching[at] / windows.resamples;
    const expected = windows.outlook[at];
    if (!isTyped) [byId("entry").value, byId("exit").value] = [dateOf(entry), dateOf(entry + length)];
    const texts = {
      refusal: "",
      mean: windows.years[at] ? percent(((side === "short" ? -1 : 1) * windows.mean[at]) / 1e5) : "n/a",
      side: `a year, ${side} for ${length} days`,
      wins: `${(side === "short" ? windows.falls : windows.rises)[at]} of ${windows.years[at]}`,
      p: t === null ? "not tested" : `p = ${p.toFixed(p < 0.1 ? 4 : 2)}`,
      t: t === null ? "it has fewer than ten trades" : `t = ${(Math.abs(t) / 100).toFixed(2)}`,
      outlook: expected == null ? "n/a" : `${expected < 0 ? "-" : ""}$${Math.abs(expected).toLocaleString("en")}`,
      command: `${command} --${side} between:${dateOf(entry)}..${dateOf(entry + length)}`,
    };
    Object.entries(texts).forEach(([id, text]) => { byId(id).textContent = text; });
    [drawYear, drawMap, drawBars].forEach((draw) => draw());
  }

  for (const canvas of [byId("year"), byId("map")]) {
    const dayAt = (event) => clamp(Math.floor(((event.offsetX - LEFT) * YEAR) / (canvas.clientWidth - LEFT)), 0, YEAR - 1);
    let anchor = null;
    const follow = (event) => {
      if (anchor === null) return;
      if (canvas.id === "map") choose(dayAt(event), windows.longest - Math.floor((event.offsetY * lengths) / (HEIGHT - BELOW)));
      else choose(Math.min(anchor, dayAt(event)), Math.abs(dayAt(event) - anchor));
    };
    canvas.addEventListener("pointerdown", (event) => { anchor = dayAt(event); canvas.setPointerCapture(event.pointerId); follow(event); });
    canvas.addEventListener("pointermove", follow);
    canvas.addEventListener("lostpointercapture", () => { anchor = null; });
    canvas.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      if (!step) return;
      event.preventDefault();
      choose(entry + step[0], length + step[1]);
    });
  }
  for (const input of [byId("entry"), byId("exit")]) input.addEventListener("input", () => {
    const typed = (id) => days.indexOf(byId(id).value.trim().replace(/^(\d\d?)\D?(\d\d)$/, (_, month, day) => `${month.padStart(2, "0")}-${day}`));
    const [first, last] = [typed("entry"), typed("exit")], span = (last - first + YEAR) % YEAR;
    if (first >= 0 && last >= 0 && span >= windows.shortest && span <= windows.longest) choose(first, span, true);
    else byId("refusal").textContent = `Write two days like 11-14, from ${windows.shortest} to ${windows.longest} days apart. The figures are still for ${dateOf(entry)} to ${dateOf(entry + length)}.`;
  });
  addEventListener("resize", () => choose(entry, length));
  const [first, last] = (start ?? days).slice(0, 2).map((date) => days.indexOf(date));
  choose(first, (last - first + YEAR) % YEAR);
})();
