export const matches = /owners\.csv/;

export function prepare(box) {
  box.write('owners.csv', ['service,team', 'payments,money', 'cards,money', 'search,web']);
}
