export const matches = /logkit (query|store)\b(?!.*hbase:)/;

export async function prepare(box) {
  await box.sh('logkit to-store --source payments logs/*/app.log');
}
