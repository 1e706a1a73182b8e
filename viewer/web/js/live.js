// Hears of changes. A browser allows few connections to one server, so one tab listens and tells the others.

/** @param {(message: string) => void} hear gets "progress DONE TOTAL", "lost", or "changed", which also says that listening has begun */
export function listen(hear) {
  const name = `corbel${location.pathname}`;
  const others = new BroadcastChannel(name);
  others.onmessage = (event) => hear(event.data);
  /** @param {string} message */
  const tell = (message) => {
    others.postMessage(message);
    hear(message);
  };
  const connect = () => {
    const events = new EventSource("api/events");
    events.onmessage = (event) => tell(event.data);
    events.onerror = () => {
      tell("lost");
      if (events.readyState === EventSource.CLOSED) setTimeout(connect, 5000);
    };
  };
  // The lock is held until the tab closes.
  const lead = () => new Promise(connect);
  navigator.locks.request(name, { ifAvailable: true }, (lock) => {
    if (lock) return lead();
    hear("changed");
    return navigator.locks.request(name, lead);
  });
}
