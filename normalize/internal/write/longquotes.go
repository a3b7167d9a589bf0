package write

import (
	"context"
	"errors"
	"io"

	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
	"github.com/flatiron/flatiron/parse/scan"
)

// longQuotes has a bit for each of [scan.LongQuotes] that some text rules out.
type longQuotes uint8

func longQuotesIn(b *record.Batch) (used longQuotes) {
	// Every longQuote has a tilde, which few files do.
	if !scan.Contains(b, "~") {
		return 0
	}
	for i, quote := range scan.LongQuotes() {
		// All but the last character is enough to collide, at the end of a value.
		if scan.Index(b.Raw, quote[:len(quote)-1]) >= 0 {
			used |= 1 << i
		}
	}
	return used
}

// suggest reads the rest of the source, to name a qualifier that all of it leaves free.
func (used longQuotes) suggest(ctx context.Context, source Source, p *plan) []record.Hint {
	where := "in this file"
	for {
		b, err := source.Read(ctx)
		if err != nil {
			if !errors.Is(err, io.EOF) {
				where = "as far as this file can be read"
			}
			break
		}
		used |= longQuotesIn(b)
	}
	for i, quote := range scan.LongQuotes() {
		if used&(1<<i) == 0 && quote != p.to.Quote && !scan.Overlap(quote, p.to.Delimiter) {
			return record.Hints("%s is free %s: set the importer's qualifier to it, and add %v", quote, where, record.OptToQuote.To(dialect.Spell(quote)))
		}
	}
	return record.Hints("choose a %v that the data does not hold", record.OptToQuote)
}
