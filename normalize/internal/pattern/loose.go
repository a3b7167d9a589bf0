package pattern

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/scan"
)

// A LooseField matches text that is to be read as one qualified field. Blanks
// may stand beside it, and a qualifier closes it only if nothing else follows.
// Any other unescaped qualifier is a stray, and so is an escape character that
// precedes the closing one. It is not safe for concurrent use.
type LooseField struct {
	dialect    scan.Dialect
	quotesOnly bool
	escape     string
	doubles    bool
	blanks     scan.Set
	// compiled waits for the first text with an escape character.
	compiled *Field
	runes    []rune
}

// Loose returns the matcher for a dialect with a qualifier. With quotesOnly, its escape character escapes nothing else.
func Loose(d scan.Dialect, quotesOnly bool) *LooseField {
	f := &LooseField{dialect: d, quotesOnly: quotesOnly, escape: d.EscapeChar(), doubles: d.Doubles()}
	f.blanks.Add(blanksOf(d) + "\r")
	return f
}

// A LooseMatch is what a [LooseField] found.
type LooseMatch struct {
	// Body is the text between the qualifiers, if the text is such a field.
	Body Group
	// Escaped says that the body has an escape.
	Escaped bool
	// Stray is the first byte of its last stray.
	Stray Group
}

// Match reads the whole of text.
func (f *LooseField) Match(text []byte) LooseMatch {
	if f.escape != "" && bytes.IndexByte(text, f.escape[0]) >= 0 {
		return f.matchPattern(text)
	}
	return f.matchQualifiers(text)
}

// matchPattern is the definition.
func (f *LooseField) matchPattern(text []byte) LooseMatch {
	if d := f.dialect; f.compiled == nil {
		quote, blanks := anyOf(d.Quote), runOf(blanksOf(d)+"\r")
		end := blanks + `\z`
		escape := capture(escapeGroup, escapePattern(d, f.quotesOnly)) + `(?!` + end + `)`
		stray := capture(strayGroup, `(?=`+quote+`|`+anyOf(f.escape)+quote+end+`).`)
		body := many(runWithout(d.Quote, f.escape), `(?!`+quote+end+`)(?:`+escape+`|`+stray+`|.)`)
		f.compiled = compilePattern(`\G` + blanks + quote + capture(qualifiedGroup, body) + quote + end)
	}
	f.runes = Widen(f.runes[:0], text)
	m := f.compiled.Match(f.runes, 0)
	return LooseMatch{m.Qualified, m.Escape.Found, m.Stray}
}

// matchQualifiers gives what the pattern gives for text with no escape character, by jumping from one qualifier to the next.
func (f *LooseField) matchQualifiers(text []byte) (m LooseMatch) {
	quote, start, end := f.dialect.Quote, 0, len(text)
	for start < end && f.blanks.Has(text[start]) {
		start++
	}
	for start < end && f.blanks.Has(text[end-1]) {
		end--
	}
	if !scan.HasToken(text[start:], quote) {
		return m
	}
	start += len(quote)
	for at := start; ; {
		found := scan.Index(text[at:], quote)
		if found < 0 {
			return LooseMatch{}
		}
		at += found
		switch after := at + len(quote); {
		case after >= end:
			m.Body = Group{start, at, true}
			return m
		case f.doubles && after+len(quote) < end && scan.HasToken(text[after:], quote):
			m.Escaped, at = true, after+len(quote)
		default:
			m.Stray, at = Group{at, at + 1, true}, at+1
		}
	}
}
