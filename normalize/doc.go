// Package normalize rewrites a flat file into another dialect, and repairs
// damaged records on the way.
//
// [Write] takes any reader's records and writes only what reads back. The
// lookahead patterns that define a field drive [NewRegexEngine] and [Repairs].
package normalize
