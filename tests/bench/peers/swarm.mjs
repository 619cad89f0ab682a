// The swarm workload. It lives in typed arrays, so its cost is kept out of Colyseus's figures.
export const WORLD = 4096;
export const WARMUP_TICKS = 60;
const DT = 1 / 60;
const SEED = 1;

export const MOTIONS = {
  all: { moving: 1, turn: 1 / 60, hpChange: 0.01, churn: 0.001 },
  steer: { moving: 1, turn: 1 / 60, hpChange: 0.01, churn: 0.001, curves: true },
  sparse: { moving: 0.05, turn: 1 / 60, hpChange: 0, churn: 0 },
  jitter: { moving: 1, turn: 1, hpChange: 0.01, churn: 0.001 },
};

export function makeSwarm(n, motion) {
  const rng = Int32Array.of(SEED);
  function random() { // mulberry32
    const s = rng[0] = (rng[0] + 0x6d2b79f5) | 0;
    let z = Math.imul(s ^ (s >>> 15), 1 | s);
    z = (z + Math.imul(z ^ (z >>> 7), 61 | z)) ^ z;
    return ((z ^ (z >>> 14)) >>> 0) / 2 ** 32;
  }
  const randomHp = () => 1 + Math.floor(random() * 100);
  const randomRate = () => 4 * random() - 2;

  const [x, y, vx, vy, speed, rate] = Array.from({ length: 6 }, () => new Float64Array(n));
  const hp = new Uint8Array(n);
  const moving = Math.round(n * motion.moving);
  const churn = Math.floor(n * motion.churn);

  function head(i, heading) {
    vx[i] = speed[i] * Math.cos(heading);
    vy[i] = speed[i] * Math.sin(heading);
  }

  function spawn(i) {
    x[i] = random() * WORLD;
    y[i] = random() * WORLD;
    speed[i] = 30 + random() * 90;
    head(i, random() * 2 * Math.PI);
    hp[i] = randomHp();
    if (motion.curves) rate[i] = randomRate();
  }

  function turn(i) {
    const changes = random() < motion.turn;
    if (motion.curves) {
      if (changes) rate[i] = randomRate();
      head(i, Math.atan2(vy[i], vx[i]) + rate[i] * DT);
    } else if (changes) {
      head(i, random() * 2 * Math.PI);
    }
  }

  function move(p, v, i) {
    p[i] += v[i] * DT;
    if (p[i] < 0) { p[i] = -p[i]; v[i] = -v[i]; }
    else if (p[i] > WORLD) { p[i] = 2 * WORLD - p[i]; v[i] = -v[i]; }
  }

  // Runs one tick. The first `moving` entities move, and it returns what else happened.
  function simulate() {
    const hpChanged = [], replaced = new Set();
    for (let i = 0; i < moving; i++) {
      turn(i);
      move(x, vx, i);
      move(y, vy, i);
    }
    for (let i = 0; motion.hpChange > 0 && i < n; i++) {
      if (random() < motion.hpChange) { hp[i] = randomHp(); hpChanged.push(i); }
    }
    while (replaced.size < churn) replaced.add(Math.floor(random() * n));
    replaced.forEach((i) => spawn(i));
    return { hpChanged, replaced };
  }

  for (let i = 0; i < n; i++) spawn(i);
  return { x, y, hp, moving, random, simulate };
}
