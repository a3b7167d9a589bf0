package column

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/scan"
)

const (
	largestContract = 4 << 20
	// contractVersion is that of the properties under the key "flatiron".
	contractVersion = 1
)

// ReadContract reads a Data Resource of the Data Package standard, or a bare Table Schema.
// It opens nothing that the contract points to. What is wrong with a contract, a rule
// that would not be enforced included, is a [*ContractError].
func ReadContract(r io.Reader) (*Contract, error) {
	decoded, err := scan.Decode(r, "")
	if err != nil {
		return nil, fmt.Errorf("cannot read the contract: %v", err) //nolint:errorlint // It is no fault in the data.
	}
	d := &contractReader{}
	if d.text, err = io.ReadAll(io.LimitReader(decoded, largestContract+1)); err != nil {
		return nil, err
	}
	if len(d.text) > largestContract {
		return nil, &ContractError{Problem: "a contract may have 4 MiB at most"}
	}
	if root := d.parse(); root != nil {
		d.resource(root)
	}
	if d.fault != nil {
		return nil, d.fault
	}
	return &d.contract, nil
}

type contractReader struct {
	document
	contract Contract
}

func (d *contractReader) resource(root *node) {
	c, schema := &d.contract, cmp.Or(root.get("schema"), root)
	switch {
	case root.get("resources") != nil:
		d.fail(root.get("resources"), "this is a Data Package, but a contract is one of its resources")
	case schema.get("fields") == nil && schema.isObject():
		d.fail(schema, "a contract needs a schema with fields")
	}
	for _, n := range d.members(root) {
		switch n.key {
		case "name":
			c.Name = d.string(n)
		case "path":
			c.Path, _ = n.token.(string)
		case "encoding":
			c.Encoding = strings.TrimSuffix(strings.ToLower(d.string(n)), "-sig")
			if _, err := scan.LookupEncoding(c.Encoding); err != nil {
				d.fail(n, "%v", err)
			}
		case "dialect", "flatiron":
		case "schema":
			for _, property := range d.inline(n) {
				d.schemaProperty(property)
			}
		default:
			if schema == root {
				d.schemaProperty(n)
			} else {
				d.otherProperty(n)
			}
		}
	}
	d.layout(root.get("dialect"), root.get("flatiron"))
	if d.fault != nil {
		return
	}
	_, err := c.Columns()
	if fault, bad := errors.AsType[*ContractError](err); bad {
		d.fail(schema.closest(strings.TrimPrefix(schema.path+"."+fault.Path, ".")), "%s", fault.Problem)
	}
}

// inline returns the members of an object that the standard also allows to be a path or URL.
func (d *contractReader) inline(n *node) []*node {
	if _, isPath := n.token.(string); isPath {
		d.fail(n, "must be written out here, since nothing that a contract points to is opened")
	}
	return d.members(n)
}

func (d *contractReader) schemaProperty(n *node) {
	switch c := &d.contract; n.key {
	case "fields":
		c.Fields = listOf(&d.document, n, d.field)
	case "fieldsMatch":
		// The standard's own profile had this as an array.
		if n.isArray() && len(n.children) == 1 {
			n = n.children[0]
		}
		c.Match = Match(slices.Index(matchNames, d.string(n)))
	case "missingValues":
		c.MissingValues = d.labelled(n, d.string)
	case "primaryKey":
		c.PrimaryKey = d.key(n)
	case "uniqueKeys":
		c.UniqueKeys = listOf(&d.document, n, func(key *node) []string { return listOf(&d.document, key, d.string) })
	default:
		d.otherProperty(n)
	}
}

// key also takes the single name that version 1 allows.
func (d *contractReader) key(n *node) []string {
	if name, single := n.token.(string); single {
		return []string{name}
	}
	return listOf(&d.document, n, d.string)
}

// labelled reads a list of values, each of which may be an object with a label.
func (d *contractReader) labelled(n *node, read func(*node) string) []string {
	return listOf(&d.document, n, func(item *node) string { return read(cmp.Or(item.get("value"), item)) })
}

func (d *contractReader) field(object *node) (f Field) {
	if object.isObject() && object.get("name") == nil {
		d.fail(object, "a field needs a name")
	}
	// The rest is read by the type and the decimal mark.
	if n := object.get("type"); n != nil {
		name := d.string(n)
		i := slices.Index(schemaNames[:], name)
		if f.Type = Type(max(i, 0)); i < 0 || name == "" {
			d.fail(n, "%q is not supported: use string, integer, number, boolean, date, time, datetime, year or any", name)
		}
	}
	if n := object.get("decimalChar"); n != nil {
		f.DecimalChar = d.string(n)
	}
	for _, n := range d.members(object) {
		switch n.key {
		case "type", "decimalChar":
		case "name":
			f.Name = d.string(n)
		case "format":
			if f.Format = strings.TrimPrefix(d.string(n), "fmt:"); f.Format == "default" {
				f.Format = ""
			}
		case "groupChar":
			f.GroupChar = d.string(n)
		case "bareNumber":
			f.Decorated = !d.bool(n)
		case "trueValues":
			f.TrueValues = listOf(&d.document, n, d.string)
		case "falseValues":
			f.FalseValues = listOf(&d.document, n, d.string)
		case "missingValues":
			f.MissingValues = d.labelled(n, d.string)
		case "categories":
			f.Categories = d.labelled(n, func(item *node) string { return d.constant(&f, item) })
		case "constraints":
			d.constraints(&f, n)
		case "flatiron":
			d.digits(&f, n)
		default:
			d.otherProperty(n)
		}
	}
	return f
}

func (d *contractReader) constraints(f *Field, object *node) {
	for _, n := range d.members(object) {
		switch n.key {
		case "required":
			f.Required = d.bool(n)
		case "unique":
			f.Unique = d.bool(n)
		case "minLength":
			f.MinLength = d.count(n)
		case "maxLength":
			f.MaxLength = new(d.count(n))
		case "pattern":
			f.Pattern = cmp.Or(d.string(n), "()")
		case "enum":
			f.Enum = listOf(&d.document, n, func(item *node) string { return d.constant(f, item) })
		case "minimum":
			f.Minimum = d.limit(f, n)
		case "maximum":
			f.Maximum = d.limit(f, n)
		case "exclusiveMinimum":
			f.ExclusiveMinimum = d.limit(f, n)
		case "exclusiveMaximum":
			f.ExclusiveMaximum = d.limit(f, n)
		default:
			d.unsupported(n)
		}
	}
}

func (d *contractReader) digits(f *Field, object *node) {
	for _, n := range d.members(object) {
		switch n.key {
		case "totalDigits":
			f.TotalDigits = d.count(n)
		case "fractionDigits":
			f.FractionDigits = new(d.count(n))
		default:
			d.unsupported(n)
		}
	}
}

func (d *contractReader) limit(f *Field, n *node) string {
	if n.token == "" {
		d.fail(n, "is empty")
	}
	return d.constant(f, n)
}

// constant returns a JSON value as the file would write it, so that 1.5 is not
// taken for 15 where a point groups digits.
func (d *contractReader) constant(f *Field, n *node) string {
	switch value := n.token.(type) {
	case json.Number:
		if f.Type.Numeric() || f.Type == Year {
			plain, _ := (&numberSyntax{point: "."}).read(nil, []byte(value))
			if f.Type == Year {
				return fmt.Sprintf("%04s", plain)
			}
			if plain == nil || f.Type == Integer && slices.Contains(plain, '.') {
				d.fail(n, "%s is not a valid %s", value, f.Type.SchemaName())
			}
			return strings.Replace(string(plain), ".", cmp.Or(f.DecimalChar, "."), 1)
		}
	case bool:
		if f.Type == Boolean {
			return strconv.FormatBool(value)
		}
	}
	return d.string(n)
}

func (d *contractReader) records(n *node) *int64 { return new(d.number(n, math.MaxInt64)) }
