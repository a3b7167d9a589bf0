package importer

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/flatiron/flatiron/parse/column"
)

// keyRules are an importer's limits on a primary or unique key.
type keyRules struct {
	// longestKey counts the characters of its text columns, which then each need a length.
	longestKey int
	// keyCollation follows a text column's type, so that letter case counts. Blanks at the end still do not.
	keyCollation string
	// oneNull says that a unique column takes only one NULL.
	oneNull bool
}

// A tableKey lists columns that are unique together.
type tableKey struct {
	columns []int
	primary bool
}

// defaultKeyLength is for text in a key, where the importer needs a length and the contract has none.
const defaultKeyLength = 200

func (o *writtenFile) declareKeys(t *columnTypes) {
	add := func(primary bool, names ...string) {
		key := tableKey{primary: primary}
		for _, name := range names {
			key.columns = append(key.columns, slices.IndexFunc(o.Columns, func(c column.Column) bool { return c.Field != nil && c.Name == name }))
		}
		if len(names) > 0 && !slices.Contains(key.columns, -1) &&
			!slices.ContainsFunc(o.keys, func(other tableKey) bool { return slices.Equal(other.columns, key.columns) }) {
			o.keys = append(o.keys, key)
		}
	}
	add(true, o.Contract.PrimaryKey...)
	for _, names := range o.Contract.UniqueKeys {
		add(false, names...)
	}
	for i, c := range o.Columns {
		if key := []int{i}; c.Field != nil && c.Field.Unique && !slices.ContainsFunc(o.keys, func(k tableKey) bool { return slices.Equal(k.columns, key) }) {
			o.keys = append(o.keys, tableKey{columns: key})
		}
	}
	if t.oneNull {
		o.dropKeys("it would take only one NULL", func(k tableKey) bool {
			return slices.ContainsFunc(k.columns, func(i int) bool { return !o.columns[i].required })
		})
	}
	if t.longestKey == 0 {
		return
	}
	o.dropLongKeys(t.longestKey)
	for i := range o.columns {
		if c := &o.columns[i]; !c.typed && o.inKey(i) {
			c.columnType = t.textOf(cmp.Or(c.length.Size, defaultKeyLength))
			c.sql += t.keyCollation
			checkLength := c.checkValue
			c.plain = nil
			c.checkValue = func(value, _ []byte) error {
				if bytes.HasSuffix(value, []byte{' '}) {
					return errors.New("ends in a blank, which the table's key would ignore")
				}
				return checkLength(value, nil)
			}
		}
	}
}

func (o *writtenFile) inKey(i int) bool {
	return slices.ContainsFunc(o.keys, func(k tableKey) bool { return slices.Contains(k.columns, i) })
}

func (o *writtenFile) dropLongKeys(longest int) {
	// No number or date takes more room than this many characters.
	const typedLength = 10
	o.dropKeys("its columns are too long for one", func(k tableKey) bool {
		length := 0
		for _, i := range k.columns {
			if c := o.columns[i]; c.typed {
				length += typedLength
			} else {
				length += cmp.Or(c.length.Size, defaultKeyLength)
			}
		}
		return length > longest
	})
}

func (o *writtenFile) dropKeys(why string, unfit func(tableKey) bool) {
	o.keys = slices.DeleteFunc(o.keys, func(k tableKey) bool {
		if unfit(k) {
			o.notef("the table has no key on %s, since %s", o.keyColumns(k), why)
		}
		return unfit(k)
	})
}

func (o writtenFile) keyColumns(k tableKey) string {
	names := make([]string, len(k.columns))
	for n, i := range k.columns {
		names[n] = o.columns[i].quoted
	}
	return "(" + strings.Join(names, ", ") + ")"
}
