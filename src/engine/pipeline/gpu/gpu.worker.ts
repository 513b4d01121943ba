import { GPU_TASKS } from './tasks.js';

export default function run(task: { name: keyof typeof GPU_TASKS; input: never }): unknown {
  return GPU_TASKS[task.name](task.input);
}
