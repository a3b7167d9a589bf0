package normalize

import (
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"

	"github.com/flatiron/flatiron/parse/record"
)

// A Rule replaces every match of a pattern in a line. Both parts are in .NET
// syntax. The line is matched without its line end.
type Rule struct{ Find, Replace string }

// Rules rewrite text before it is read. They are safe for concurrent use.
type Rules struct {
	// Unwrap, if set, is the qualifier of records that were quoted whole.
	// Such records are opened before the rules see them.
	Unwrap string

	compiled []compiledRule
}

// ErrRule is wrapped by the error for a line on which a rule had to be stopped.
var ErrRule = errors.New("a rule could not finish")

const (
	// maxRuleLine bounds a line before and after the rules, in bytes.
	maxRuleLine  = 16 << 20
	matchTimeout = 2 * time.Second
	// maxBacktracking lets a lazy loop cross some 600,000 characters.
	maxBacktracking = 2 << 20
)

type compiledRule struct {
	pattern     *regexp2.Regexp
	replacement []templatePart
}

// CompileRules checks and compiles rules, which then apply in order.
func CompileRules(rules []Rule) (*Rules, error) {
	compiled := make([]compiledRule, len(rules))
	for i, rule := range rules {
		pattern, err := regexp2.Compile(rule.Find, regexp2.OptionMaxBacktrackingStackSize(maxBacktracking))
		if err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
		pattern.MatchTimeout = matchTimeout
		replacement, err := parseTemplate(rule.Replace, pattern)
		if err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
		compiled[i] = compiledRule{pattern, replacement}
	}
	return &Rules{compiled: compiled}, nil
}

// A lineEditor applies rules to one line after another, reusing its buffers.
type lineEditor struct {
	rules       []compiledRule
	line, spare []rune
}

// edit appends line to dst as the rules leave it.
func (e *lineEditor) edit(dst, line []byte) ([]byte, *record.Fault) {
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

func (e *lineEditor) apply(rule compiledRule) (matched bool, err error) {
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
	fault := &record.Fault{Err: ErrRule, Hint: `make the pattern backtrack less: write [^"]* for .*?, or use an atomic group (?>...)`}
	switch {
	case errors.Is(err, regexp2.ErrMatchTimeout):
		fault.Message = fmt.Sprintf("rule %d took more than %v to match this line", rule, matchTimeout)
	case errors.Is(err, record.ErrTooLong):
		fault.Message, fault.Hint = fmt.Sprintf("rule %d makes this line longer than %d MiB", rule, maxRuleLine>>20), ""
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
