package importer

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// evidence decides between two readings of a file: the plain one, and the importer's own.
type evidence interface {
	// scan takes the next piece of the file. It returns the offset of the first
	// byte in it that the two readings take differently, or -1.
	scan(piece []byte) int
	// proven reports whether the text so far proves the importer's reading.
	proven(atEOF bool) bool
}

// A choice passes a file through its evidence, to choose between the two readings.
type choice struct {
	evidence
	// undecided is the error for a pipe whose end contradicts its start.
	undecided record.Fault
	source    io.Reader
	// line is the current line until the readings differ, and then the line where they first did.
	line    int64
	differs bool
	// assumed is the verdict on the start of a pipe.
	assumed bool
}

func (c *choice) Write(piece []byte) (int, error) {
	at := c.scan(piece)
	if !c.differs {
		if c.differs = at >= 0; !c.differs {
			at = len(piece)
		}
		c.line += int64(bytes.Count(piece[:at], []byte("\n")))
	}
	return len(piece), nil
}

func (c *choice) verdict(atEOF bool) bool { return !c.differs || c.proven(atEOF) }

// decide reports whether the importer's reading holds for all of a file that begins with sample.
// A pipe is judged by the sample, and the returned source fails if the rest says otherwise.
func (c *choice) decide(sample []byte, source io.Reader) (own bool, whole io.Reader, err error) {
	if _, seeks := source.(io.Seeker); seeks {
		whole, err = lookAhead(source, func(all io.Reader) error {
			_, err := io.Copy(c, all)
			return err
		})
		return c.verdict(true), whole, err
	}
	if _, err := io.CopyN(c, source, int64(len(sample))); err != nil {
		return false, nil, err
	}
	c.source, c.assumed = source, c.verdict(len(sample) < sampleSize)
	return c.assumed, io.MultiReader(bytes.NewReader(sample), c), nil
}

func (c *choice) Read(p []byte) (int, error) {
	n, err := c.source.Read(p)
	_, _ = c.Write(p[:n])
	if errors.Is(err, io.EOF) && c.verdict(true) != c.assumed {
		return 0, &record.Error{Fault: c.undecided, Line: c.line + 1, RecordLine: c.line + 1, Column: 1}
	}
	return n, err
}

func newChoice(e evidence, message string, hints []record.Hint) *choice {
	return &choice{evidence: e, undecided: record.Fault{Err: record.ErrAmbiguous, Message: message + ", and this input can be read only once", Hints: hints}}
}

// A syntaxState is where a scan of delimited text stands.
type syntaxState uint8

const (
	fieldStart syntaxState = iota
	inBare
	inQualified
	afterBackslash
	afterValue
	malformed
)

// backslashEvidence follows a file that should be comma-separated lines ending in LF, in which every
// field is qualified or NULL, and a backslash escapes only a quote or itself. The user has
// named the importer, so a file that keeps to this throughout is what its plan writes.
type backslashEvidence struct {
	// nullIsEscaped says that NULL is \N, and not an empty field.
	nullIsEscaped bool
	state         syntaxState
}

func (e *backslashEvidence) scan(piece []byte) int {
	for i := 0; i < len(piece) && e.state != malformed; i++ {
		c, state := piece[i], e.state
		switch ends := c == ',' || c == '\n'; {
		case state == inQualified && c == '"':
			e.state = afterValue
		case state == inQualified && c == '\\':
			e.state = afterBackslash
		case state == inQualified:
		case state == afterBackslash && (c == '"' || c == '\\'):
			e.state = inQualified
		case state == fieldStart && c == '"':
			e.state = inQualified
		case state == fieldStart && c == '\\' && e.nullIsEscaped:
			e.state = inBare
		case state == inBare && c == 'N':
			e.state = afterValue
		case ends && (state == afterValue || state == fieldStart && !e.nullIsEscaped):
			e.state = fieldStart
		default:
			e.state = malformed
		}
	}
	return bytes.IndexByte(piece, '\\')
}

func (e *backslashEvidence) proven(atEOF bool) bool {
	return e.state == fieldStart || e.state == afterValue || !atEOF && e.state != malformed
}

// allQualified reports whether the start of a file has the syntax of [backslashEvidence].
func allQualified(sample []byte, nullIsEscaped bool) bool {
	e := backslashEvidence{nullIsEscaped: nullIsEscaped}
	e.scan(sample)
	return e.proven(false)
}

// quoteEvidence proves that double quotes are data, by finding one that cannot be a qualifier.
type quoteEvidence struct {
	delimiter byte
	state     syntaxState
}

func (e *quoteEvidence) scan(piece []byte) int {
	for i := 0; i < len(piece) && e.state != malformed; i++ {
		switch c := piece[i]; {
		case e.state == inQualified:
			if c == '"' {
				e.state = afterValue
			}
		case c == e.delimiter || c == '\n' || c == '\r':
			e.state = fieldStart
		case c == '"' && e.state != inBare:
			e.state = inQualified
		case c == '"' || e.state == afterValue:
			e.state = malformed
		default:
			e.state = inBare
		}
	}
	return bytes.IndexByte(piece, '"')
}

func (e *quoteEvidence) proven(atEOF bool) bool {
	return e.state == malformed || atEOF && e.state == inQualified
}

// codePageEvidence confirms a package's code page, by finding text that is not UTF-8.
type codePageEvidence struct {
	// partial is a character that the last piece cut short.
	partial []byte
	invalid bool
}

func (e *codePageEvidence) scan(piece []byte) int {
	if e.invalid || len(e.partial) == 0 && ascii.Valid(piece) {
		return -1
	}
	e.partial = append(e.partial, piece...)
	text := e.partial
	e.partial = text[:0]
	if bad := scan.InvalidUTF8(text); bad >= 0 {
		e.partial, e.invalid = append(e.partial, text[bad:]...), utf8.FullRune(text[bad:])
	}
	return bytes.IndexFunc(piece, func(r rune) bool { return r >= utf8.RuneSelf })
}

func (e *codePageEvidence) proven(atEOF bool) bool { return e.invalid || atEOF && len(e.partial) > 0 }
