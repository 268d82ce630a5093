// What the API takes and gives. Requests are validated by these, and the OpenAPI document and the page's types come
// from them.
export * from './shapes/accounts.ts';
export * from './shapes/alerts.ts';
export * from './shapes/basics.ts';
export * from './shapes/reports.ts';
export * from './shapes/search.ts';
export * from './shapes/sources.ts';
