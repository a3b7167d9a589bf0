// Package pattern compiles a dialect into the lookahead patterns that define a field.
package pattern

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dlclark/regexp2/v2"

	"github.com/flatiron/flatiron/parse/scan"
)

// Widen appends each byte as one character, so that offsets are byte
// offsets and text that is not UTF-8 needs no special care.
func Widen(dst []rune, text []byte) []rune {
	had := len(dst)
	dst = slices.Grow(dst, len(text))[:had+len(text)]
	for i, c := range text {
		dst[had+i] = rune(c)
	}
	return dst
}

// The groups of the field patterns.
const (
	qualifiedGroup = 1 + iota
	bareGroup
	lineEndGroup
	escapeGroup
	strayGroup
	beforeGroup
	afterGroup
)

// Strict matches one sound field. For RFC 4180 it amounts to
//
//	\G(?:"((?:[^"]|"")*)"|([^,"\r\n]*))(?=(\r?\n|\z)|,)
func Strict(d scan.Dialect) *Field {
	quote, delimiter, lineEnd := anyOf(d.Quote), anyOf(d.Delimiter), anyOf(d.Newline)
	breaks := []string{d.Delimiter, d.Quote, d.Newline}
	if d.Newline == "" {
		lineEnd, breaks = `\r?\n`, append(breaks, "\r", "\n")
	}
	blanks, bareEscape := "", never
	if d.Trim {
		blanks = runOf(blanksOf(d))
	}
	if d.Quote == "" {
		bareEscape = escapePattern(d, false)
	}
	qualified := many(runWithout(d.Quote, d.EscapeChar()), escapePattern(d, false), `(?!`+quote+`).`)
	plain := runWithout(append(breaks, d.EscapeChar())...)
	// Most fields are one plain run, which the engine reads much sooner outside a loop.
	bare := `(?>` + strings.TrimSuffix(plain, "+") + `*)(?>(?=` + anyOf(breaks...) + `)|` + many(plain, `(?!`+anyOf(breaks...)+`)(?:`+bareEscape+`|.)`) + `)`
	return compilePattern(`\G` + blanks +
		`(?:` + quote + capture(qualifiedGroup, qualified) + quote + blanks + `|(?!` + quote + `)` + capture(bareGroup, bare) + `)` +
		`(?=` + capture(lineEndGroup, lineEnd+`|\z`) + `|` + delimiter + `)`)
}

// Abutting finds the next pair of qualifiers, and any text right against their
// outer sides, where a delimiter may be missing.
func Abutting(d scan.Dialect) *Field {
	quote, solid := anyOf(d.Quote), `[^ \t\r\n]`
	text := `(?!` + anyOf(d.Delimiter, d.Quote, d.EscapeChar()) + `)` + solid
	before := capture(beforeGroup, `(?<=`+text+`)(?<!`+anyOf(d.Delimiter, d.Quote)+`)(?=`+quote+solid+`)`)
	after := capture(afterGroup, `(?<=`+solid+quote+`)(?<!`+anyOf(d.Delimiter)+quote+`)(?=`+text+`)`)
	return compilePattern(`(?=` + quote + `)` + before + `?` + quote + `.*?(?:\z|` + quote + after + `?)`)
}

// escapePattern matches an escape together with what it precedes.
func escapePattern(d scan.Dialect, quotesOnly bool) string {
	escapable := []string{d.Quote, d.Escape.Char, d.Delimiter, "\n", "\r", d.Newline}
	if quotesOnly {
		escapable = escapable[:1]
	}
	pattern := anyOf(d.EscapeChar()) + anyOf(escapable...)
	if d.Doubles() {
		pattern += `|` + anyOf(d.Quote+d.Quote)
	}
	return `(?>` + pattern + `)`
}

func blanksOf(d scan.Dialect) string {
	return string(slices.DeleteFunc([]byte(" \t"), func(c byte) bool { return !d.Blank(c) }))
}

const never = `(?!)`

// anyOf matches the first of the tokens that is there. An empty token never is.
func anyOf(tokens ...string) string {
	var choices []string
	for _, token := range tokens {
		if token != "" {
			choices = append(choices, hexBytes(token))
		}
	}
	if choices == nil {
		return never
	}
	return `(?:` + strings.Join(choices, "|") + `)`
}

// runOf matches any number of the bytes.
func runOf(set string) string {
	if set == "" {
		return ""
	}
	return `(?>[` + hexBytes(set) + `]*)`
}

// runWithout matches bytes that can begin none of the tokens.
func runWithout(tokens ...string) string {
	leads := ""
	for _, token := range tokens {
		leads += token[:min(1, len(token))]
	}
	if leads == "" {
		return `.+`
	}
	return `[^` + hexBytes(leads) + `]+`
}

func hexBytes(token string) string {
	var pattern strings.Builder
	for _, c := range []byte(token) {
		fmt.Fprintf(&pattern, `\x%02x`, c)
	}
	return pattern.String()
}

// many repeats the choices and never gives any back. The engine keeps state for
// each turn of a loop until the loop ends, so one loop is nested in another:
// a field with a million escapes then needs two thousand entries.
func many(choices ...string) string {
	return `(?>(?:(?>(?:` + strings.Join(choices, "|") + `){1,1000}))*)`
}

func capture(group int, pattern string) string { return fmt.Sprintf(`(?<%d>%s)`, group, pattern) }

func compilePattern(pattern string) *Field {
	return &Field{regexp2.MustCompile(pattern, regexp2.Singleline, regexp2.OptionMaxBacktrackingStackSize(-1))}
}

// A Field is a compiled pattern for one field.
type Field struct{ compiled *regexp2.Regexp }

// A Group is what a part of a pattern last matched.
type Group struct {
	Start, End int
	Found      bool
}

// A Match holds the groups of one field.
type Match struct{ Whole, Qualified, Bare, LineEnd, Escape, Stray, Before, After Group }

// Match reads the field at or after text[at].
func (f *Field) Match(text []rune, at int) (m Match) {
	// With no limit on time or stack, matching cannot fail.
	_ = f.compiled.FindRunesMatches(text, at, func(view regexp2.MatchView) bool {
		group := func(number int) Group {
			start, length, found := view.GroupRange(number)
			return Group{start, start + length, found}
		}
		m = Match{group(0), group(qualifiedGroup), group(bareGroup), group(lineEndGroup), group(escapeGroup), group(strayGroup), group(beforeGroup), group(afterGroup)}
		return false
	})
	return m
}
