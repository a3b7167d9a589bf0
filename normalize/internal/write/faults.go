package write

import (
	"fmt"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

var errQualifierInValue = fmt.Errorf("%w: it collides with the qualifier", record.ErrUnwritable)

func unwritable(at int, message string, hints []record.Hint) *record.Fault {
	return &record.Fault{At: at, Err: record.ErrUnwritable, Message: message, Hints: hints}
}

func chooseAnother(option record.Option) []record.Hint {
	return record.Hints("choose another %v", option)
}

// anotherOrQualify also advises a qualifier, unless a named target may have none to offer.
func (p *plan) anotherOrQualify(option record.Option) []record.Hint {
	if p.target.BareTable {
		return chooseAnother(option)
	}
	return record.Hints("choose another %v, or add %v", option, record.OptToQuote.To("dquote"))
}

func forbidden(at int, c byte) *record.Fault {
	if c == '\r' || c == '\n' {
		return unwritable(at, "the value holds a line break, which the output cannot", record.Hints("replace line breaks with %v", record.OptLineBreaks.To("space")))
	}
	return unwritable(at, fmt.Sprintf("the value holds the character %U, which the output cannot", c),
		record.Hints("replace it with %v %v, or set the record aside with %v",
			record.OptFind.To(fmt.Sprintf(`'\x%02X'`, c)), record.OptReplace.To("TEXT"), record.OptRejects.To("FILE")))
}

func (p *plan) qualifierFault(value []byte, at int) *record.Fault {
	quote := dialect.Show(p.to.Quote)
	if !p.to.LongQuote() {
		return unwritable(at, "the value holds the qualifier "+quote+", and the output has no escape for it", record.Hints("add %v", record.OptToEscape.To("double")))
	}
	fault := &record.Fault{At: at, Err: errQualifierInValue, Message: "the value holds the qualifier " + quote, Hints: chooseAnother(record.OptToQuote)}
	if scan.Index(value, p.to.Quote) < 0 {
		fault.Message = fmt.Sprintf("the value ends in %s, so the closing qualifier %s would be found too early", value[at:], quote)
	}
	return fault
}
