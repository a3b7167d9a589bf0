package normalize

import (
	"fmt"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

var errQualifierInValue = fmt.Errorf("%w: it collides with the qualifier", record.ErrUnwritable)

func unwritable(at int, hint, message string) *record.Fault {
	return &record.Fault{At: at, Err: record.ErrUnwritable, Message: message, Hint: hint}
}

// orQualify adds the advice to qualify, unless a named target may have no qualifier to offer.
func (p *plan) orQualify(hint string) string {
	if p.target.BareTable {
		return hint
	}
	return hint + ", or add --to-quote dquote"
}

func forbidden(at int, c byte) *record.Fault {
	if c == '\r' || c == '\n' {
		return unwritable(at, "replace line breaks with --line-breaks space", "the value holds a line break, which the output cannot")
	}
	return unwritable(at, fmt.Sprintf(`replace it with --find '\x%02X' --replace TEXT, or set the record aside with --rejects FILE`, c),
		fmt.Sprintf("the value holds the character %U, which the output cannot", c))
}

func (p *plan) qualifierFault(value []byte, at int) *record.Fault {
	quote := dialect.Show(p.to.Quote)
	if !p.to.LongQuote() {
		return unwritable(at, "add --to-escape double", "the value holds the qualifier "+quote+", and the output has no escape for it")
	}
	fault := &record.Fault{At: at, Err: errQualifierInValue, Message: "the value holds the qualifier " + quote, Hint: "choose another --to-quote"}
	if holds(value, p.to.Quote) < 0 {
		fault.Message = fmt.Sprintf("the value ends in %s, so the closing qualifier %s would be found too early", value[at:], quote)
	}
	return fault
}
