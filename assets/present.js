// For a class: addresses that hold the picture, batches that pile up, and the presenter view.
(() => {
  // The app may be served under a prefix. Links in its stores leave that out.
  const prefix = () =>
    JSON.parse(document.getElementById("_dash-config").textContent).requests_pathname_prefix;
  const ownPath = () => `/${location.pathname.slice(prefix().length)}`;

  // Rewrites the address without telling Dash, which already shows what it says.
  function showLink(link) {
    const page = (path) => path.split(/[/?]/)[1];
    if (link && page(link) === page(ownPath()))
      history.replaceState(null, "", prefix() + link.slice(1));
  }

  let timer;
  function lessonDrawn(state, opened) {
    const isLate = state && state.name !== opened.name;
    if (!isLate) showLink(state?.link);
    clearTimeout(timer);
    const tick = () => dash_clientside.set_props("lesson-tick", { data: Date.now() });
    if (isLate || state?.more) timer = setTimeout(tick, 30);
  }

  function present(isOn) {
    document.body.classList.toggle("presenting", isOn);
    window.rootunroot.publishDisplay();
  }

  document.addEventListener("click", (event) => {
    if (event.target.closest("#present")) present(!document.body.classList.contains("presenting"));
  });
  document.addEventListener("keydown", (event) => {
    if (!document.body.classList.contains("presenting")) return;
    if (event.key === "Escape") present(false);
    // A control that has the focus keeps the arrows. A clicker sends the page keys.
    const isControl = event.key.startsWith("Arrow") && event.target.closest("input, [role=slider]");
    const turn = { ArrowLeft: "before", PageUp: "before", ArrowRight: "after", PageDown: "after" };
    if (turn[event.key] && !isControl) document.getElementById(`lesson-${turn[event.key]}`)?.click();
  });

  window.rootunroot = { ...window.rootunroot, prefix, ownPath, showLink, lessonDrawn };
})();
