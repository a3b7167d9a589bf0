package column

import (
	"cmp"
)

// A Field declares a column of a [Contract], in the terms of a Table Schema.
// Values in it are written as in the file, or else in their [Column.Canonical] form.
type Field struct {
	Name string
	// Type is one that has a [Type.SchemaName].
	Type Type
	// Format is a strptime pattern for a date or time, and email, uri, uuid or binary for a string.
	Format string
	// DecimalChar is a point by default, and GroupChar is none.
	DecimalChar, GroupChar string
	// Decorated lets a number have text before and after it, such as a currency sign.
	Decorated bool
	// TrueValues and FalseValues, if nil, are true, True, TRUE and 1, and their opposites.
	TrueValues, FalseValues []string
	// MissingValues, unless nil, replace those of the contract.
	MissingValues []string
	// Categories and Enum, unless nil, each list the values that are allowed.
	Categories, Enum []string

	Required, Unique bool
	// MinLength and MaxLength count characters.
	MinLength int
	MaxLength *int
	// Pattern must match the whole value.
	Pattern                                              string
	Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum string
	// TotalDigits, unless 0, and FractionDigits are a number's precision and scale, as in SQL.
	TotalDigits    int
	FractionDigits *int
}

var schemaNames = [...]string{
	Any: "any", String: "string", Integer: "integer", Number: "number", Boolean: "boolean",
	Date: "date", Time: "time", DateTime: "datetime", Year: "year",
}

// SchemaName returns the type's name in a Table Schema, or "" if a [Field] cannot have it.
func (t Type) SchemaName() string {
	if int(t) >= len(schemaNames) {
		return ""
	}
	return schemaNames[t]
}

// TakesAnyText reports whether the field limits nothing but a value's length.
func (f *Field) TakesAnyText() bool {
	return (f.Type == String || f.Type == Any) && f.Format == "" && f.Pattern == "" && f.Enum == nil && f.Categories == nil
}

// column compiles the field. Its constraints are given values in canonical form.
func (f Field) column(missing []string) (Column, *ContractError) {
	if f.Type.SchemaName() == "" {
		return Column{}, faultAt("type", "this type is not supported")
	}
	if fault := f.misplaced(); fault != nil {
		return Column{}, fault
	}
	if f.MissingValues != nil {
		missing = f.MissingValues
	}
	s, fault := newSpelling(&f, missing)
	if fault != nil {
		return Column{}, fault
	}
	c := Column{Name: f.Name, Type: f.Type, Nullable: !f.Required, Field: &f, spelling: s}
	if fault := cmp.Or(
		c.limitLength(), c.limitDigits(), c.limitPattern(),
		c.limitTo("categories", f.Categories), c.limitTo("constraints.enum", f.Enum),
		c.bound("minimum", f.Minimum, "is less than", -1, -1), c.bound("maximum", f.Maximum, "is greater than", 1, 1),
		c.bound("exclusiveMinimum", f.ExclusiveMinimum, "is not greater than", -1, 0), c.bound("exclusiveMaximum", f.ExclusiveMaximum, "is not less than", 1, 0),
	); fault != nil {
		return Column{}, fault
	}
	return c, nil
}

// misplaced finds a property that means nothing for the field's type.
func (f *Field) misplaced() *ContractError {
	// A field with no type was a string in version 1.
	text, numeric := f.Type == String || f.Type == Any, f.Type.Numeric()
	for _, p := range []struct {
		path         string
		set, applies bool
	}{
		{"format", f.Format != "", text || f.Type.Temporal() && f.Type != Year},
		{"decimalChar", f.DecimalChar != "", f.Type == Number},
		{"groupChar", f.GroupChar != "", numeric},
		{"bareNumber", f.Decorated, numeric},
		{"trueValues", f.TrueValues != nil, f.Type == Boolean},
		{"falseValues", f.FalseValues != nil, f.Type == Boolean},
		{"categories", f.Categories != nil, text || f.Type == Integer},
		{"constraints.minLength", f.MinLength != 0, text},
		{"constraints.maxLength", f.MaxLength != nil, text},
		{"constraints.pattern", f.Pattern != "", text},
		{"constraints.minimum", f.Minimum != "", f.Type.Typed()},
		{"constraints.maximum", f.Maximum != "", f.Type.Typed()},
		{"constraints.exclusiveMinimum", f.ExclusiveMinimum != "", f.Type.Typed()},
		{"constraints.exclusiveMaximum", f.ExclusiveMaximum != "", f.Type.Typed()},
		{"flatiron.totalDigits", f.TotalDigits != 0, numeric},
		{"flatiron.fractionDigits", f.FractionDigits != nil, f.Type == Number},
	} {
		if p.set && !p.applies {
			return faultAt(p.path, "does not apply to the type %s", f.Type.SchemaName())
		}
	}
	return nil
}
