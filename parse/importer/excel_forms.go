package importer

import (
	"hash/maphash"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/flatiron/flatiron/parse/scan"
)

// longestForm spares longer text the patterns.
const longestForm = 40

// excelForms are the spellings, other than plain numbers, that Excel does not keep as text. The first match counts.
// They tell apart no more digits than [appendShape] does.
var excelForms = sync.OnceValue(func() []excelForm {
	const (
		month    = `(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
		upTo12   = `(?:0?[1-9]|1[0-2])`
		day      = `(?:0?[1-9]|[12]\d|3[01])`
		longYear = `(?:19|[2-9]\d)\d\d`
		year     = `(?:\d\d?|` + longYear + `)`
		clock    = `(?:\d{1,4} *:(?: *\d\d?(?: *: *\d\d?)?(?:\.\d+)?)?(?: [ap]m?)?|(?:0?\d|1[0-2]) [ap]m?)`
		partial  = upTo12 + `[-/]` + year + `|` + longYear + `[-/]` + upTo12 + `|` + month + `[-/ ]?` + year + `|` + day + `[-/ ]?` + month
		whole    = day + `[-/]` + upTo12 + `|` + day + `[-/.]` + day + `[-/.]` + year + `|` + longYear + `[-/.]` + upTo12 + `[-/.]` + day +
			`|` + day + `[-/ ]?` + month + `[-/ ]?` + year + `|` + month + ` ` + day + `, ` + year
		digits = `(?:\d[\d.]*,[\d,.]*\d|\d*\.?\d+)`
	)
	form := func(pattern string, f effect) excelForm {
		return excelForm{regexp.MustCompile(`(?i)^(?:` + pattern + `)$`), f}
	}
	return []excelForm{
		form(partial, becomes(someDate, "is made a date; which one depends on the regional settings and the year")),
		form(clock+`|(?:`+partial+`|`+whole+`)(?: +`+clock+`)?`, effect{scan.Unknown, "is read and respelled as a date or time, by the regional settings", someDate}),
		form(`[-+]?[$€£¥]? ?`+digits+` ?[%€]?|\([$€£¥]?`+digits+`\)|\d+ \d+/\d+`, effect{scan.Unknown, "may be read as a number, by the regional settings", someNumber}),
	}
})

type excelForm struct {
	pattern *regexp.Regexp
	effect  effect
}

func matchForms(text []byte) effect {
	for _, form := range excelForms() {
		if form.pattern.Match(text) {
			return form.effect
		}
	}
	return unchanged
}

// A shapeEffect is what [matchForms] says of all text of one shape.
type shapeEffect struct {
	shape  string
	effect effect
}

// knownShapes remembers some by their hashes. A column has few, and the patterns are slow.
var (
	knownShapes [1 << 10]atomic.Pointer[shapeEffect]
	shapeSeed   = maphash.MakeSeed()
)

// retypeForm is [matchForms] for text that is not empty, with shortcuts.
func retypeForm(text []byte) effect {
	if len(text) > longestForm || scan.IsLetter(text[0]) && !beginsAsMonth(text) {
		return unchanged
	}
	var room [longestForm]byte
	shape, possible := appendShape(room[:0], text)
	if !possible {
		return unchanged
	}
	slot := &knownShapes[maphash.Bytes(shapeSeed, shape)%uint64(len(knownShapes))]
	known := slot.Load()
	if known == nil || known.shape != string(shape) {
		known = &shapeEffect{string(shape), matchForms(text)}
		slot.Store(known)
	}
	return known.effect
}

// appendShape replaces each number by the least of its length that could be the same parts of a date.
// It reports false for text with no digit, or with a long word that is no month.
func appendShape(dst, text []byte) (shape []byte, possible bool) {
	for len(text) > 0 {
		size := 1
		switch digits, _ := scan.CutDigits(text); {
		case len(digits) > 0:
			size, possible = len(digits), true
			dst = append(dst, leastLike(digits)...)
		case scan.IsLetter(text[0]):
			for size < len(text) && scan.IsLetter(text[size]) {
				size++
			}
			if size > len("pm") && !beginsAsMonth(text) {
				return nil, false
			}
			dst = append(dst, text[:size]...)
		default:
			dst = append(dst, text[0])
		}
		text = text[size:]
	}
	return dst, possible
}

var zeros = strings.Repeat("0", longestForm)

func leastLike(digits []byte) string {
	var bounds []string
	switch len(digits) {
	case 1:
		bounds = []string{"1"}
	case 2:
		bounds = []string{"32", "13", "10", "01"}
	case 4:
		bounds = []string{"1900"}
	}
	for _, least := range bounds {
		if digits[0] > least[0] || digits[0] == least[0] && (len(digits) == 1 || digits[1] >= least[1]) {
			return least
		}
	}
	return zeros[:len(digits)]
}

func beginsAsMonth(text []byte) bool {
	if len(text) < 3 {
		return false
	}
	switch string([]byte{text[0] | ' ', text[1] | ' ', text[2] | ' '}) {
	case "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec":
		return true
	}
	return false
}
