package importer

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/flatiron/flatiron/parse/column"
	"github.com/flatiron/flatiron/parse/dialect"
	"github.com/flatiron/flatiron/parse/record"
)

// declareColumns gives the table a contract's types and constraints.
func (o *writtenFile) declareColumns(t *columnTypes) {
	for i := range min(len(o.Columns), len(o.columns)) {
		declared, c := &o.Columns[i], &o.columns[i]
		var whyText string
		if c.columnType, whyText = t.declare(declared); whyText != "" {
			o.notef("the %s column %q is loaded as text, since %s", declared.Type.SchemaName(), c.name, whyText)
		}
		if declared.Field == nil {
			continue
		}
		c.required, c.missing = t.notNull && !declared.Nullable, declared.Field.MissingValues
		if c.missing == nil {
			c.missing = o.Contract.MissingValues
		}
		if c.missing == nil || c.typed && !slices.Contains(c.missing, "") {
			c.missing = append(slices.Clip(c.missing), "")
		}
	}
	if t.keys {
		o.declareKeys(t)
	}
}

// holdToContract has the writer write missing values as NULL, and refuse those that their columns would change.
func (p *Plan) holdToContract(hasNullWord bool) {
	declared, columns, l := p.File.Columns, p.written.columns, p.importer.loads
	isNull := func(cell dialect.Cell) bool {
		c := &declared[cell.Column]
		if c.Field == nil {
			return cell.Null
		}
		return cell.Null && (hasNullWord || c.Type != column.String && c.Type != column.Any) || c.Missing(cell.Value)
	}
	if !l.nullsInStatement {
		p.Target.IsNull = isNull
	}
	check := func(cell dialect.Cell) error {
		c := &columns[cell.Column]
		if cell.Header {
			return nil
		}
		if l.nullsInStatement && cell.Null && hasNullWord && c.missing != nil && !slices.Contains(c.missing, "") {
			return errors.New("this NULL would be loaded as empty text, since the contract tells the two apart and " + p.importer.name + " cannot")
		}
		if c.checkValue == nil || cell.Null || declared[cell.Column].Missing(cell.Value) {
			return nil
		}
		canonical, err := cell.Value, error(nil)
		if c.typed {
			room := canonicalForms.Get().(*[]byte)
			defer canonicalForms.Put(room)
			*room, err = declared[cell.Column].Canonical((*room)[:0], cell.Value)
			canonical = *room
		}
		if err == nil {
			err = c.checkValue(cell.Value, canonical)
		}
		if err != nil {
			return fmt.Errorf("the value of %q %w", c.name, err)
		}
		return nil
	}
	p.admit(check, func(b *record.Batch) bool {
		fields := b.Fields()
		for i := range b.Columns {
			c, null := &columns[i], dialect.Cell{Column: i, Null: true}
			keepsNull := isNull(null) && check(null) == nil
			for at := i; at < len(fields); at += b.Columns {
				switch value := b.Value(fields[at]); {
				case fields[at].Flags&record.Null != 0:
					if !keepsNull || len(value) > 0 {
						return false
					}
				case declared[i].Missing(value):
					return false
				case c.checkValue != nil && (c.plain == nil || !c.plain(value)) && check(dialect.Cell{Column: i, Value: value}) != nil:
					return false
				}
			}
		}
		return true
	})
}

var canonicalForms = sync.Pool{New: func() any { return new([]byte) }}
