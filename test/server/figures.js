// A log with what makes charts go wrong, as lines of JSON. It ends three hours before `now`.
const HOUR = 3_600_000;

export function awkwardLog(now) {
  const start = Math.floor(now / HOUR) * HOUR - 9 * HOUR;
  const events = [];
  const add = (count, hour, fields) => {
    for (let n = 0; n < count; n++)
      events.push({
        time: new Date(start + hour * HOUR + Math.floor((n * HOUR) / count)).toISOString(),
        ms: (events.length * 37) % 500,
        ...fields(n),
      });
  };
  for (let hour = 0; hour < 6; hour++) {
    add(30, hour, (n) => ({ path: '/steady', version: n % 2 ? '1.10' : '1.1', message: `Payment ${n} authorized` }));
    for (const name of hour % 2 ? ['a', 'b', 'c'] : ['d'])
      add(35 + hour, hour, (n) => ({ path: `/${name}${hour}`, version: '2', message: `Payment ${n} unauthorized` }));
    add(4, hour, (n) => ({ delta: -n, message: `User u${n} logged ${n ? 'in' : 'out'}` }));
  }
  add(200, 4, (n) => ({
    path: '/burst',
    region: n % 10 ? 'eu' : 'us',
    delta: 1,
    message: `Payment ${n} authorized late`,
  }));
  return { start, lines: events.map((event) => JSON.stringify(event)).sort() };
}
