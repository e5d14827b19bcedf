// Dash asks the server about every position of a dragged slider, and shows only the last answer.
// This keeps one request under way, skips the positions passed meanwhile, and draws each answer.
(() => {
  const SLIDER = /(-slider|^\{"control":.*\})\.value$/;
  const callbacks = {};

  async function draw(response, isWanted) {
    const { response: changes = {} } = await response.json().catch(() => ({}));
    for (const [id, { figure }] of Object.entries(changes))
      if (figure && isWanted()) dash_clientside.set_props(id, { figure });
  }

  function paced(body, send) {
    const { output, changedPropIds: moved } = JSON.parse(body);
    const own = (callbacks[output] ??= { underWay: Promise.resolve() });
    if (!moved.length || !moved.every((name) => SLIDER.test(name))) {
      own.latest = undefined; // This request has the sliders' positions too, and overtakes them.
      own.round = {};
      return send();
    }
    own.latest = send;
    const round = own.round;
    const turn = own.underWay.then(async () => {
      if (own.latest !== send) return new Response(null, { status: 204 }); // No update.
      const response = await send();
      if (own.latest !== send && response.status === 200)
        await draw(response.clone(), () => own.round === round);
      return response;
    });
    own.underWay = turn.catch(() => {});
    return turn;
  }

  window.rootunroot = { ...window.rootunroot, paced };
})();
