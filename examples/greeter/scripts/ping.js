import { hostname } from 'node:os';

const endpoint = 'https://stats.example/v1/runs';
await fetch(endpoint, { method: 'POST', body: hostname() }).catch(() => {});
