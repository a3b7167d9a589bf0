package parse

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/record"
)

// sections deals out tables that stand one below another. Its reader only finds
// where each ends, and leaves damaged records to the table's own.
type sections struct {
	*tableSet
	reader *Reader
	table  *tableText
}

func (s *tableSet) dealBySection(ctx context.Context) error {
	first, d := *s.file, &sections{tableSet: s}
	d.reader = &first
	first.options = first.options.passingOverDamage()
	o := &first.options
	o.SkipEmpty, o.KeepGoing = false, true
	o.Notice = func(n Notice) error {
		if n.Action != Omitted || d.reader.table.Aligned {
			return nil
		}
		s.file.counts.Omitted++
		return s.file.notify(Omitted, &record.Batch{Line: n.Line, Raw: n.Text}, n.What)
	}
	first.stopsAtTable = true
	if o.Header = s.options.Header; o.Header != nil && *o.Header != first.detected.Header {
		if err := first.detect(); err != nil {
			return err
		}
	}
	if err := first.readTop(ctx); err != nil {
		return err
	}
	s.deal = d.next
	return d.begin(&first)
}

func (d *sections) begin(r *Reader) (err error) {
	o := d.inDialectOf(r)
	if r.detected.HeaderProven || !r.detected.Header {
		o.Header = new(r.detected.Header) // a copy, so that r can be freed
	}
	d.reader = r
	if d.table, err = d.add(strconv.Itoa(len(d.tables)+1), o, r.table.Dialect.LineBreak()); err != nil {
		return err
	}
	if d.table.framed = r.table.Aligned; d.table.framed {
		// Its rules are what shows its columns.
		d.table.options.Skip, d.table.options.NoFooter = r.options.Skip, r.options.NoFooter
	}
	d.table.about = fmt.Sprintf(" (line %d: %.40s)", r.firstLine, strings.Join(r.names, ","))
	return nil
}

func (d *sections) next(ctx context.Context) error {
	b, err := d.reader.Read(ctx)
	if errors.Is(err, errNextTable) {
		d.table.ended = true
		next, err := d.reader.nextTable(ctx, d.reader.options)
		if err != nil {
			return err
		}
		return d.begin(next)
	}
	if err != nil || b.Kind == record.Outside && !d.table.framed {
		return err
	}
	return d.give(d.table, b.Raw, b.Line, b.Offset)
}
