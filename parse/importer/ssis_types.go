package importer

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/flatiron/flatiron/parse/column"
)

// An ssisType is one of SSIS's data types, other than those that hold text.
type ssisType struct {
	name string
	// xsd names the column's type.
	xsd   string
	parse func(c *conversion, text []byte) effect
	// decimals is the most digits that a time keeps of a second, unless the column says.
	decimals int
}

// The codes of the types that need more than their line in [lookupSSISType].
const (
	codeCurrency        = 6
	codeDecimal         = 14
	codeString          = 129
	codeUnicodeString   = 130
	codeNumeric         = 131
	codeTime2           = 145
	codeTimestampOffset = 146
	codeText            = 302
	codeUnicodeText     = 303
	codeTimestamp2      = 304
)

// lookupSSISType finds a type by its code in a package. That of any other code has no documented spelling.
func lookupSSISType(code int) ssisType {
	integer, decimal, float := (*conversion).integer, (*conversion).decimal, (*conversion).float
	date, clock := (*conversion).date, (*conversion).clock
	if t, known := map[int]ssisType{
		16: {"DT_I1", "byte", integer, 0}, 17: {"DT_UI1", "unsignedByte", integer, 0},
		2: {"DT_I2", "short", integer, 0}, 18: {"DT_UI2", "unsignedShort", integer, 0},
		3: {"DT_I4", "int", integer, 0}, 19: {"DT_UI4", "unsignedInt", integer, 0},
		20: {"DT_I8", "long", integer, 0}, 21: {"DT_UI8", "unsignedLong", integer, 0},
		4: {"DT_R4", "float", float, 0}, 5: {"DT_R8", "double", float, 0},
		11: {"DT_BOOL", "boolean", (*conversion).boolean, 0}, 72: {"DT_GUID", "string", (*conversion).guid, 0},
		133: {"DT_DBDATE", "date", date, 0}, 134: {"DT_DBTIME", "time", clock, 0},
		7: {"DT_DATE", "dateTime", date, 0}, 135: {"DT_DBTIMESTAMP", "dateTime", date, 3},
		codeCurrency:        {"DT_CY", "decimal", decimal, 0},
		codeDecimal:         {"DT_DECIMAL", "decimal", decimal, 0},
		codeNumeric:         {"DT_NUMERIC", "decimal", decimal, 0},
		codeTime2:           {"DT_DBTIME2", "time", clock, 7},
		codeTimestamp2:      {"DT_DBTIMESTAMP2", "dateTime", date, 7},
		codeTimestampOffset: {"DT_DBTIMESTAMPOFFSET", "dateTime", date, 7},
	}[code]; known {
		return t
	}
	return ssisType{name: fmt.Sprint("data type ", code), parse: func(*conversion, []byte) effect { return undocumented }}
}

// The lengths of SSIS's string columns.
const (
	longestString        = 8000
	longestUnicodeString = 4000
	// unsetLength is what the data flow gives a string column whose length is 0.
	unsetLength = 255
)

// setType gives a package's column its type, and the conversion that goes with it.
func (col *columnRules) setType(s settings, unit column.Unit) {
	code, length := s.number("DataType"), cmp.Or(s.number("MaximumWidth"), unsetLength)
	switch code {
	case codeString:
		col.Type, col.Length = column.String, column.Length{Size: min(length, longestString), Unit: unit}
	case codeUnicodeString:
		col.Type, col.Length = column.String, column.Length{Size: min(length, longestUnicodeString), Unit: column.UTF16Units}
	case 0, codeText, codeUnicodeText:
		col.Type = column.String
	default:
		c := &conversion{ssisType: lookupSSISType(code), zoned: code == codeTimestampOffset}
		col.Type, _ = column.LookupType(c.xsd)
		switch scale := s.number("DataScale"); code {
		case codeCurrency:
			c.limitDigits(col, "9223372036854775807", 4)
		case codeDecimal:
			c.limitDigits(col, "79228162514264337593543950335", scale)
		case codeNumeric:
			const usualPrecision, greatestPrecision = 18, 38
			precision := min(cmp.Or(s.number("DataPrecision"), usualPrecision), greatestPrecision)
			c.name = fmt.Sprintf("%s(%d,%d)", c.name, precision, scale)
			c.limitDigits(col, strings.Repeat("9", precision), scale)
		case codeTime2, codeTimestamp2, codeTimestampOffset:
			c.decimals = min(scale, c.decimals)
		}
		c.column, col.conversion = col.Column, c
	}
}

// limitDigits bounds a decimal column, whose largest value has these digits.
func (c *conversion) limitDigits(col *columnRules, digits string, scale int) {
	c.decimals = min(scale, len(digits))
	point := len(digits) - c.decimals
	largest := strings.TrimSuffix(cmp.Or(digits[:point], "0")+"."+digits[point:], ".")
	// Constrain refuses only an unknown rule, or a count that is not one.
	_ = col.Constrain("minInclusive", "-"+largest)
	_ = col.Constrain("maxInclusive", largest)
	_ = col.Constrain("fractionDigits", strconv.Itoa(c.decimals))
}

// A locale is how standard parse reads numbers and dates. What is zero is not known.
type locale struct {
	decimalMark byte
	order       dateOrder
}

// A dateOrder is that of a date whose year comes last.
type dateOrder uint8

const (
	monthFirst dateOrder = 1 + iota
	dayFirst
)

// localeOf takes a Windows locale ID. With none, it assumes a decimal point, but no order of day and month.
func localeOf(id int) locale {
	switch id {
	case 127, 1033: // invariant, en-US
		return locale{'.', monthFirst}
	case 2055, 2057, 2058, 3081, 5129, 6153, 16393: // de-CH, en-GB, es-MX, en-AU, en-NZ, en-IE, en-IN
		return locale{'.', dayFirst}
	case 0, 1028, 1041, 1042, 2052, 4105: // zh-TW, ja, ko, zh-CN, en-CA
		return locale{decimalMark: '.'}
	case 1029, 1030, 1031, 1032, 1034, 1035, 1036, 1040, 1043, 1044, 1045, 1046, 1049, 1055, 2060, 2067, 2070, 3079, 3082: // most of Europe, pt-BR
		return locale{',', dayFirst}
	case 1038, 1053, 3084: // hu, sv, fr-CA
		return locale{decimalMark: ','}
	}
	return locale{}
}

// ssisCodes has the code of each type that a written connection manager can have.
var ssisCodes = map[string]int{
	"DT_STR": codeString, "DT_WSTR": codeUnicodeString, "DT_TEXT": codeText, "DT_NTEXT": codeUnicodeText,
	"DT_I8": 20, "DT_NUMERIC": codeNumeric, "DT_BOOL": 11, "DT_DBDATE": 133, "DT_DBTIME2": codeTime2, "DT_DBTIMESTAMP2": codeTimestamp2,
}
