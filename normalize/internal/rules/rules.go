// Package rules rewrites lines by the user's patterns before they are read.
package rules

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"

	"github.com/flatiron/flatiron/parse/record"
)

// ErrStopped is the fault of a line on which a rule had to be stopped.
var ErrStopped = errors.New("a rule could not finish")

const (
	// maxRuleLine bounds a line before and after the rules, in bytes.
	maxRuleLine  = 16 << 20
	matchTimeout = 2 * time.Second
	// maxBacktracking lets a lazy loop cross some 600,000 characters.
	maxBacktracking = 2 << 20
)

// A Rule is a compiled pattern and its replacement.
type Rule struct {
	pattern     *regexp2.Regexp
	replacement []templatePart
	// required is text that a line must hold for the pattern to match. It may be empty.
	required []byte
}

// Compile takes both parts in .NET syntax.
func Compile(find, replace string) (Rule, error) {
	pattern, err := regexp2.Compile(find, regexp2.OptionMaxBacktrackingStackSize(maxBacktracking))
	if err != nil {
		return Rule{}, err
	}
	pattern.MatchTimeout = matchTimeout
	tree, err := syntax.Parse(find, syntax.ParseOptions{})
	if err != nil {
		return Rule{}, err
	}
	replacement, err := parseTemplate(replace, pattern)
	return Rule{pattern, replacement, requiredLiteral(tree.Root)}, err
}

// A lineEditor applies rules to one line after another, reusing its buffers.
type lineEditor struct {
	rules       []Rule
	line, spare []rune
}

// edit appends line to dst as the rules leave it.
func (e *lineEditor) edit(dst, line []byte) ([]byte, *record.Fault) {
	if !slices.ContainsFunc(e.rules, func(rule Rule) bool { return bytes.Contains(line, rule.required) }) {
		return append(dst, line...), nil
	}
	e.line = decodeRunes(e.line[:0], line)
	changed := false
	for i, rule := range e.rules {
		matched, err := e.apply(rule)
		if err != nil {
			return dst, ruleFault(i+1, err)
		}
		changed = changed || matched
	}
	if !changed {
		return append(dst, line...), nil
	}
	return encodeRunes(dst, e.line), nil
}

func (e *lineEditor) apply(rule Rule) (matched bool, err error) {
	edited, copied := e.spare[:0], 0
	err = rule.pattern.FindRunesMatches(e.line, 0, func(m regexp2.MatchView) bool {
		start, length, _ := m.GroupRange(0)
		edited = append(edited, e.line[copied:start]...)
		edited = expandTemplate(edited, rule.replacement, e.line, m)
		matched, copied = true, start+length
		return len(edited) <= maxRuleLine
	})
	if err != nil || !matched {
		return false, err
	}
	e.line, e.spare = append(edited, e.line[copied:]...), e.line
	if len(e.line) > maxRuleLine {
		return false, record.ErrTooLong
	}
	return true, nil
}

func ruleFault(rule int, err error) *record.Fault {
	fault := &record.Fault{Err: ErrStopped, Hints: record.Hints(`make the pattern backtrack less: write [^"]* for .*?, or use an atomic group (?>...)`)}
	switch {
	case errors.Is(err, regexp2.ErrMatchTimeout):
		fault.Message = fmt.Sprintf("rule %d took more than %v to match this line", rule, matchTimeout)
	case errors.Is(err, record.ErrTooLong):
		fault.Message, fault.Hints = fmt.Sprintf("rule %d makes this line longer than %d MiB", rule, maxRuleLine>>20), nil
	default:
		fault.Message = fmt.Sprintf("rule %d needs too much memory to match this line", rule)
	}
	return fault
}

// A byte that is not UTF-8 passes through the rules as a lone surrogate, which
// no valid text holds, and so comes out as it went in.
const rawByteBase = 0xDC00

func decodeRunes(dst []rune, text []byte) []rune {
	for at := 0; at < len(text); {
		r, size := rune(text[at]), 1
		if r >= utf8.RuneSelf {
			if r, size = utf8.DecodeRune(text[at:]); size == 1 {
				r = rawByteBase + rune(text[at])
			}
		}
		dst, at = append(dst, r), at+size
	}
	return dst
}

func encodeRunes(dst []byte, text []rune) []byte {
	for _, r := range text {
		if r < utf8.RuneSelf || r&^0xFF == rawByteBase {
			dst = append(dst, byte(r))
		} else {
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}
