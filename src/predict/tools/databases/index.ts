import type { Tool } from '../define.ts';
import { mongosh } from './mongo.ts';
import { mysql } from './mysql.ts';
import { createdb, pgDump, pgRestore, psql } from './postgres.ts';
import { redis } from './redis.ts';
import { postgres, redisServer } from './servers.ts';
import { sqlite } from './sqlite.ts';

export const tools: readonly Tool[] = [
  createdb,
  mongosh,
  mysql,
  pgDump,
  pgRestore,
  postgres,
  psql,
  redis,
  redisServer,
  sqlite,
];
