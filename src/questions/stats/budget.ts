/** What some groups take up. Bytes are estimated. */
export interface Budget {
  groups: number;
  bytes: number;
}
