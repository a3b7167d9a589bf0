package detect

import (
	"bytes"

	"github.com/flatiron/flatiron/parse/record"
)

// refuseMessage refuses the few lines that a failed or empty export leaves in place of a table.
func (s *detector) refuseMessage(c *candidate) error {
	if g := s.given; !s.complete || len(c.table()) == 0 || len(c.rows) > edgeRows || g.Delimiter != nil || g.Header != nil || len(g.Fields) > 0 || c.dialect.Positional() {
		return nil
	}
	first := c.table()[0]
	text := bytes.TrimSpace(s.text[first.Start:first.End])
	if first.count > 1 && first.spaced < first.count-1 || c.columns > 1 && count(c.table(), c.fits) > 1 {
		return nil
	}
	var role Role
	switch {
	// Words alone, such as "Type of error", may name a column.
	case (hasNumber(text) || bytes.Contains(text, []byte(": ")) || len(c.rows) == 1 && bytes.Count(text, []byte(" ")) > 1) && Failure.matches(text):
		role = Failure
	case RowCount.matches(text):
		role = RowCount
	default:
		return nil
	}
	return s.refuse(record.Fault{
		At: int(first.Start), Err: record.ErrNotFlat, Message: "this is " + string(role) + " with no table",
		Hints: record.Hints("check the query or download that made the file; %v takes each line for one value", record.OptDelimiter.To("none")),
	})
}
