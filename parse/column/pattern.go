package column

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/dlclark/regexp2/v2"
)

const patternTimeout = time.Second

// A pattern is an XSD regular expression, which is compiled at its first use.
type pattern struct {
	source   string
	compiled func() (*regexp2.Regexp, error)
}

// newPattern takes ^ and $ for anchors if asked to. In XSD they are plain characters.
func newPattern(source string, anchors bool) *pattern {
	return &pattern{source, sync.OnceValues(func() (*regexp2.Regexp, error) {
		re, err := regexp2.Compile(`\A(?:` + translate(source, anchors) + `)\z`)
		if err == nil {
			re.MatchTimeout = patternTimeout
		}
		return re, err
	})}
}

func (p *pattern) matches(value []byte) (matched bool, err error) {
	re, err := p.compiled()
	if err == nil {
		// The match changes nothing, and is over before the value can change.
		matched, err = re.MatchString(unsafe.String(unsafe.SliceData(value), len(value)))
	}
	if err != nil {
		return false, fmt.Errorf("cannot be checked against the pattern %s: %w", p.source, err)
	}
	return matched, nil
}

// translate turns XSD's syntax into .NET's, which has anchors, lacks \i and \c, and has other classes.
// A pattern with anchors keeps .NET's \w and \s.
func translate(pattern string, anchors bool) string {
	var out strings.Builder
	for at, depth := 0, 0; at < len(pattern); at++ {
		piece := pattern[at : at+1]
		if piece == `\` && at+1 < len(pattern) {
			size := 2
			if strings.HasPrefix(pattern[at+2:], "{Is") {
				size = max(size, strings.IndexByte(pattern[at:], '}')+1)
			}
			piece, at = pattern[at:at+size], at+size-1
		}
		switch piece {
		case "[":
			depth++
		case "]":
			depth--
		case "^", "$":
			if depth == 0 && !anchors {
				piece = `\` + piece
			}
		default:
			if members := classMembers(piece, anchors); members != "" && depth == 0 {
				piece = "[" + members + "]"
			} else if members != "" {
				piece = members
			}
		}
		out.WriteString(piece)
	}
	return out.String()
}

// A wholePattern matches whole values. Printable ASCII goes through a table, if the pattern
// is plain enough to have one, and all else goes to the general engine.
type wholePattern struct {
	general *pattern
	table   *stateTable
}

func newWholePattern(source string) (*wholePattern, error) {
	// Alone, a pattern such as a)|(b cannot break out of the group that anchors it.
	_, err := regexp2.Compile(translate(source, true))
	p := &wholePattern{general: newPattern(source, true)}
	if err == nil {
		_, err = p.general.compiled()
	}
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	return p, nil
}

func (p *wholePattern) matches(value []byte) (bool, error) {
	if p.table == nil || slices.ContainsFunc(value, func(c byte) bool { return c-' ' >= printable }) {
		return p.general.matches(value)
	}
	return p.table.accept(value), nil
}
