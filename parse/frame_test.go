package parse_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
)

// framed returns the header and records as "a|b c|d", or the refusal.
func framed(ctx context.Context, source io.Reader, options parse.Options) string {
	r, err := parse.Open(ctx, source, options)
	var rows []string
	for err == nil {
		var b *record.Batch
		if b, err = r.Read(ctx); err == nil {
			for i := range b.Len() {
				rows = append(rows, strings.Join(b.Strings(i), "|"))
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return err.Error()
	}
	return strings.Join(rows, " ")
}

func TestLineRoles(t *testing.T) {
	const stock, table = "item,qty\nnut,4\nbolt,5\n", "item|qty nut|4 bolt|5"
	const notes, notesTable = "id,note\n1,x\n2,Hi Ann\n\n", "id|note 1|x 2|Hi Ann"
	const noteOrValue = "this line may be a closing note, or the rest of the value that ends the record above"
	const cutOff = "the table ends in what looks like an error message, so records may be missing"
	const uncertain = "the lines look like columns that are aligned with blanks, but it is not certain where each begins"
	const several = "the file holds several tables: "
	for name, c := range map[string]struct{ text, want string }{
		"total that adds up":                 {stock + "Total,9\n", table},
		"total that does not":                {stock + "Total,90\n", table + " Total|90"},
		"total that is not last":             {stock + "Total,9\npin,1\n", table + " Total|9 pin|1"},
		"total of each part":                 {stock + "Total,9\n" + stock + "Total,9\nGrand total,18\n", table + " nut|4 bolt|5"},
		"total with decimal commas":          {"item;price\nnut;1.000,50\nbolt;(0,25)\nSumme;1.000,25\n", "item|price nut|1.000,50 bolt|(0,25)"},
		"count of each part":                 {stock + "(2 rows)\nitem,qty\npin,1\n(1 row)\n", table + " pin|1"},
		"count of no rows":                   {"item,qty\n----,---\n\n(0 rows affected)\n", "item|qty"},
		"empty record and a count":           {stock + ",\n(3 rows)\n", table + " |"},
		"count below one column":             {"id\n1\n2\n\n(2 rows affected)\n\n", "id 1 2"},
		"wrong count":                        {stock + "\nRecord count: 3\n", "5:1: this line counts 3 rows, but the table has 2"},
		"end mark":                           {stock + "*** END OF FILE ***\n", table},
		"note above a record":                {stock + "\nsee below\npin,1\n", "5:10: the record has 1 field, but the table has 2"},
		"rest of a value":                    {notes + "thanks\n", "5:1: " + noteOrValue},
		"rest of free text":                  {notes + "See you on Monday\n", "5:1: " + noteOrValue},
		"rest of a sentence":                 {"id,x\n1,a\n2,Good day!\n\nSee you\n", "5:1: " + noteOrValue},
		"rest in a column of prose":          {"id,x\n1,it came in two boxes\n2,Hi\n\nSee you\n", "5:1: " + noteOrValue},
		"rest in lower case":                 {"id,x\n1,a\n2,b\n\nsee you\n", "5:1: " + noteOrValue},
		"note that names the file":           {notes + "Exported by Ann\n", notesTable},
		"footnote":                           {notes + "* see below\n", notesTable},
		"note in qualifiers":                 {notes + "\"See you\"\n", notesTable},
		"note below a title":                 {"Orders\n\n" + notes + "See you\n", notesTable},
		"note below qualifiers":              {"id,note\n1,\"x\"\n2,Hi Ann\n\nSee you\n", notesTable},
		"note below names":                   {"id,city\n1,Hull\n2,York\n\nSee you\n", "id|city 1|Hull 2|York"},
		"note below a number":                {"id,note\n1,x\n2,5\n\nSee you\n", "id|note 1|x 2|5"},
		"padded notes":                       {"a,qty\n,4\nx,5\n,\nFigures may be rounded.,\nPrinted on 2025-03-31,\n", "a|qty |4 x|5"},
		"padded title":                       {"Stock report,\nArt,Units\nnut,4\nbolt,5\n", "Art|Units nut|4 bolt|5"},
		"record like a title":                {"Stock report,\nArt,absent\nSales report,4\nbolt,5\n", "Stock report| Art|absent Sales report|4 bolt|5"},
		"notes below short pages":            {"a,b,qty\nx,y,4\n\n\uFEFFa,b,qty\nz,y,5\n,,\nSee you,,\n", "a|b|qty x|y|4 z|y|5"},
		"notes below a firm named Total":     {"firm,town,staff\nAcme,Hull,4\nTotal,Paris,9\n,,\nSee you,,\n", "firm|town|staff Acme|Hull|4 Total|Paris|9"},
		"keys padded with pipes":             {"Account:|Main|||\nPeriod:|May|||\nOwner:|Ann|||\nid|a|b|c|qty\n1|2|3|4|5\n6|7|8|9|1\nTotal:||||6\n", "id|a|b|c|qty 1|2|3|4|5 6|7|8|9|1"},
		"error message":                      {stock + "\nERROR:  canceling statement\n", "5:1: " + cutOff},
		"error with no gap":                  {stock + "Fatal error: out of memory\n", "4:1: " + cutOff},
		"error with a number":                {stock + "ERROR 2013 (HY000) at line 1: Lost connection\n", "4:1: " + cutOff},
		"error from a web page":              {stock + "\n<br />\n<b>Fatal error</b>:  Maximum execution time exceeded\n", "6:1: " + cutOff},
		"Markdown fence":                     {"```csv\n" + stock + "```\n", table},
		"error code":                         {stock + "\nORA-01555: snapshot too old\n", "5:1: " + cutOff},
		"error below a note":                 {stock + "\nPrinted on Monday\nThe output was truncated.\n", "6:1: " + cutOff},
		"note about errors":                  {stock + "\nErrors and omissions excepted\n", table},
		"total below a marked header":        {"\"item\",qty\nnut,4\n\uFEFF\"item\",qty\nbolt,5\nTotal,9\n", table},
		"words that do not line up":          {"id    size  kind\n1  0.5     a\n22   10.25001   b\n", "id|size|kind 1|0.5|a 22|10.25001|b"},
		"names one blank apart":              {"  carat   cut color price\n   0.23 Ideal     E   326\n   0.21  Good     J  1334\n", "carat|cut|color|price 0.23|Ideal|E|326 0.21|Good|J|1334"},
		"a name of two words":                {"Full name   Age\nAnn Lee      40\nBob Stone     7\nCy Moor      19\n", "Full name|Age Ann Lee|40 Bob Stone|7 Cy Moor|19"},
		"a slip in one column":               {"Full Name\nAnn  Lee\nBob Ray\nCy Young\n", "Full Name Ann  Lee Bob Ray Cy Young"},
		"padded dates in one column":         {"Last seen date\nJan  5 2020\nMar  3 2022\n", "Last seen date Jan  5 2020 Mar  3 2022"},
		"title right above columns":          {"Hull weather\nyear   low  high\n1990   1.5  20.5\n1991  -2.0  22.0\n", "year|low|high 1990|1.5|20.5 1991|-2.0|22.0"},
		"one stroke below all names":         {"Index\n-----\n\nYear Raw  Smooth\n-------------\n1990   1.5   2.5\n1991   2.0   2.1\n", "Year|Raw|Smooth 1990|1.5|2.5 1991|2.0|2.1"},
		"underlined title above columns":     {"Low High\n--------\nmin  max\n1.5  2.5\n2.0  2.1\n", "min|max 1.5|2.5 2.0|2.1"},
		"years below keys":                   {"Source,Census,\n\nUpdated,2025-01-02,\n\nCountry,Code,2019,2020,\nPeru,PE,1.5,2,\nChad,TD,3,4,\n", "Country|Code|2019|2020| Peru|PE|1.5|2| Chad|TD|3|4|"},
		"years beside an empty corner":       {"Table 1,,\n,,\n,2019,2020\nPeru,1.5,2\nChad,3,4\n,,\nSource: Census,,\n", "|2019|2020 Peru|1.5|2 Chad|3|4"},
		"years in a record":                  {"Ann,,\n,2019,2020\nBob,2001,2005\n", "Ann|| |2019|2020 Bob|2001|2005"},
		"rest that mentions a report":        {notes + "Please send the report\n", "5:1: " + noteOrValue},
		"error after its place":              {stock + "\npsql:q.sql:3: ERROR:  division by zero\n", "5:1: " + cutOff},
		"error of a server":                  {stock + "\nInternal Server Error\n", "5:1: " + cutOff},
		"limit on rows":                      {stock + "\nOnly the first 2 rows were exported\n", "5:1: " + cutOff},
		"note of statistics":                 {stock + "\nStandard error in brackets\nMargin of error: 3%\n", table},
		"note of what is left out":           {stock + "\nResults exclude cancelled orders\n", table},
		"names like a phrase":                {"Day low high\n1  0.5  20\n22  1  19.5\n", "Day|low|high 1|0.5|20 22|1|19.5"},
		"names that do not line up":          {"Name  City\nAnn Lee  New York\nBob  Paris\n", "Name|City Ann Lee|New York Bob|Paris"},
		"as many words in each line":         {"First Name  Age\nAnn Lee  3\nBo Diddley  4\nCy Moore  44\n", "First Name|Age Ann Lee|3 Bo Diddley|4 Cy Moore|44"},
		"numbers one blank apart":            {"id  low high\n1000  1 20\n2  3000 4\n", "id|low|high 1000|1|20 2|3000|4"},
		"row labels":                         {"       N  mean\nalpha  1   1.5\nbeta   2   2.5\n", "|N|mean alpha|1|1.5 beta|2|2.5"},
		"row labels before text":             {"      name  age\n0  Ann Lee   30\n1      Bob   40\n2   Cy Ray    9\n", "|name|age 0|Ann Lee|30 1|Bob|40 2|Cy Ray|9"},
		"row labels one blank away":          {"  a b c\n1 1 2 3\n2 4 5 6\n", "|a|b|c 1|1|2|3 2|4|5|6"},
		"words set to the right":             {"   name  age\nAnn Lee   30\nBob Ray   40\n", "name|age Ann Lee|30 Bob Ray|40"},
		"columns that stay joined":           {"      name  age\nid\n7  Ann Lee   30\n8      Bob   40\n9   Cy Ray    9\n", "1:1: " + uncertain},
		"columns with no clear edge":         {"Disks\nVolume    Size Use% Mounted on\nsda1       50G  42% /\ntmpfs     3.9G   0% /dev/shm\n", "2:1: " + uncertain},
		"names above other columns":          {"mpg cyl\nMazda RX4   21.0   6\nValiant     18.1   6\n", "1:1: " + uncertain},
		"fixed widths":                       {"01  Ann   12.50\n02  Bob    3.00\n", "01  Ann   12.50 02  Bob    3.00"},
		"one name above doubled blanks":      {"Full name\nLee  Ann\nRay  Bob\n", "Full name Lee  Ann Ray  Bob"},
		"error with a state":                 {stock + "\nThe transaction was rolled back.  SQLSTATE=40001\n", "5:1: " + cutOff},
		"error with a database's code":       {stock + "\nSQL0911N  Rolled back\n", "5:1: " + cutOff},
		"state of success":                   {stock + "\nFinished with SQLSTATE=00000\n", table},
		"count in Spanish":                   {stock + "(2 filas)\n", table},
		"wrong count in German":              {stock + "\n(3 Zeile(n) betroffen)\n", "5:1: this line counts 3 rows, but the table has 2"},
		"wrong count in Russian":             {stock + "(5 строк)\n", "4:1: this line counts 5 rows, but the table has 2"},
		"note like a count":                  {stock + "\n(2024 prices)\n", table},
		"count with the columns":             {"   a  b\n0  1  2\n9  3  4\n\n[10 rows x 2 columns]\n", "5:1: this line counts 10 rows, but the table has 2"},
		"count before a time":                {stock + "\n3 Row(s) produced. Time Elapsed: 0.1s\n", "5:1: this line counts 3 rows, but the table has 2"},
		"count after a time":                 {"item\tqty\nnut\t4\nbolt\t5\nTime taken: 0.1 seconds, Fetched: 2 row(s)\n", table},
		"first page":                         {stock + "\nShowing 2 of 1,500 results\n", "5:1: this line counts 1500 rows, but the table has 2"},
		"only page":                          {stock + "\nShowing 1 to 2 of 2 entries\n", table},
		"top rows":                           {"+--+--+\n|id|ok|\n+--+--+\n| 1| y|\n+--+--+\nonly showing top 1 row\n", "6:1: " + cutOff},
		"end of a spool":                     {"     EMPNO ENAME\n---------- -----\n      7369 SMITH\n\nSQL> spool off\n", "EMPNO|ENAME 7369|SMITH"},
		"names above types":                  {"┌─────┬─────┐\n│ id  │ ok  │\n│ int │ bit │\n├─────┼─────┤\n│   1 │   0 │\n└─────┴─────┘\n", "3:1: the header of the aligned table has several lines, which may be wrapped names, or names above types or units"},
		"expanded listing":                   {"-[ RECORD 1 ]\nid | 1\nok | y\n", "1:1: this is a listing with one field to a line, not a flat file"},
		"vertical listing":                   {"****** 1. row ******\nid: 1\nok: y\n", "1:1: this is a listing with one field to a line, not a flat file"},
		"long note below few columns":        {"id   qty\n1      4\n2      5\n\nPrinted on Monday by the stock system\n", "id|qty 1|4 2|5"},
		"columns above a table":              {"low  high\n1     2\n3     4\n\n" + stock + "washer,6\n", table + " washer|6"},
		"one word among notes":               {"\"item\",\"qty\"\n\"nut\",\"4\"\n\"bolt\",\"5\"\n\n\"Stock by owner\"\n\"Acme\"\n", table},
		"dates before times":                 {"            time  qty\n2025-01-01 10:00    1\n2025-01-02 11:00    2\n2025-01-03 12:00    3\n", "time|qty 2025-01-01 10:00|1 2025-01-02 11:00|2 2025-01-03 12:00|3"},
		"words before numbers":               {"     n  qty  price\nItem 1    4    1.5\nItem 2    5    2.5\n", "n|qty|price Item 1|4|1.5 Item 2|5|2.5"},
		"grouped digits":                     {"  sum  qty\n7 234    1\n5 678    2\n9 100    3\n", "sum|qty 7 234|1 5 678|2 9 100|3"},
		"padded labels one blank away":       {"         mpg cyl\nValiant 18.1   6\nFiat    32.4   4\n", "|mpg|cyl Valiant|18.1|6 Fiat|32.4|4"},
		"doubled blank beside a gap":         {"name        city    qty\nAnn  Lee              4\nBob Ray     Paris     5\nCy          Hull      6\n", "1:1: " + uncertain},
		"record like an end mark":            {"code  qty  note\n----  ---  ----\nabc   -    x\neof   -    -\n", "code|qty|note abc|-|x eof|-|-"},
		"columns above a table, in CR lines": {"low  high\r1     2\r3     4\r\ritem,qty\rnut,4\rbolt,5\rwasher,6\r", table + " washer|6"},
		"one name or two":                    {"   qty      n total\n217.09 Item 8   241\n 97.93 Item 1  9248\n176.66 Item 6    99\n", "1:1: " + uncertain},
		"one name or two, above text":        {"total name      n    id\n  red bolt 231.65     3\n  San Jose 244.60 55222\n blue       53.18 26539\n", "1:1: " + uncertain},
		"columns one blank apart":            {"   name     city\nAnn Lee San Jose\n    Bob New York\nCyd Ray San Remo\n", "1:1: " + uncertain},
		"record cut off":                     {"id,item,qty\n1,nut,4\n\n2,bo", "4:5: the record has 2 fields, but the table has 3"},
		"dashes in the last record":          {stock + "pin,---\n---,---\n", table + " pin|--- ---|---"},
		"header in other quoting":            {"name,city\nAda,Hull\n\"name\",\"city\"\nBo,York\n", "name|city Ada|Hull Bo|York"},
		"words in another order":             {"name,city\nAda,Hull\ncity,name\nYork,Bo\n", "3:1: " + several + "line 1 (name, city), line 3 (city, name)"},
		"three tables":                       {stock + "\nOrders\nno,day,city\n1,2,Hull\n\nid,size\n1,2\n", "6:1: " + several + "line 1 (item, qty), line 6 (no, day, city), line 9 (id, size)"},
		"words below an empty row":           {"name,city,note\nAda,Hull,ok\n,,\nn,x,y\nBo,York,7\n", "name|city|note Ada|Hull|ok || n|x|y Bo|York|7"},
		"tagged records":                     {"H|2025\nD|nut|4\nD|pin|5\nT|2\n", "1:1: " + several + `line 1 (tagged "H"), line 2 (tagged "D"), line 4 (tagged "T")`},
		"log that was restarted":             {"#Date: 1\n#Fields: time uri\n1 /a\n#Date: 2\n#Fields: time uri\n2 /b\n", "time|uri 1|/a 2|/b"},
		"list with no crossings":             {"-----------\n|item |qty|\n|---------|\n|a|b  |  4|\n-----------\n", "item|qty a|b|4"},
		"values overhang the rule":           {"Name        Size\n----        ----\noak shelf 123456\nnut            4\n", "Name|Size oak shelf|123456 nut|4"},
		"Markdown":                           {"| a | b |\n|---|:-:|\n| x \\| y | 4 |\n", "a|b x | y|4"},
		"Markdown in a value":                {"id,body\n1,\"x\n| a | b |\n|---|---|\n| 1 | 2 |\"\n", "id|body 1|x\n| a | b |\n|---|---|\n| 1 | 2 |"},
		"two boxes":                          {"+---+\n| a |\n+---+\n| 1 |\n+---+\n+----+\n| id |\n+----+\n| 22 |\n+----+\n", "7:1: " + several + "line 2 (a), line 7 (id)"},
		"two boxes of one width":             {"+---+\n| a |\n+---+\n| 1 |\n+---+\n+---+\n| b |\n+---+\n| 2 |\n+---+\n", "7:1: " + several + "line 2 (a), line 7 (b)"},
		"rule between all rows":              {"+---+---+\n| a | b |\n+===+===+\n| 1 | x |\n+---+---+\n| 2 | y |\n+---+---+\n", "a|b 1|x 2|y"},
	} {
		if got := framed(t.Context(), strings.NewReader(c.text), parse.Options{}); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTotalBeyondTheSample(t *testing.T) {
	const records = 20_000
	text := fmt.Sprintf("item,qty\n%sTotal,%d\n", strings.Repeat("nut,2\n", records), 2*records)
	if got := framed(t.Context(), strings.NewReader(text), parse.Options{}); !strings.HasSuffix(got, "nut|2") {
		t.Errorf("a file ends in %q", got[len(got)-20:])
	}
	if got := framed(t.Context(), io.MultiReader(strings.NewReader(text)), parse.Options{}); !strings.Contains(got, "may be a total or a record") {
		t.Errorf("a pipe gives %.80q", got)
	}
}

func TestRepeatedHeadersOnSeveralCores(t *testing.T) {
	var text strings.Builder
	const records = 300_000
	for i := range records {
		if i%997 == 0 {
			text.WriteString([]string{"", "\uFEFF", "\n"}[i%3] + "item,qty\n----,---\n")
		}
		fmt.Fprintf(&text, "nut,%d\n", i)
	}
	fmt.Fprintf(&text, "(%d rows)\n", records)
	for _, oneCore := range []bool{false, true} {
		r, err := parse.Open(t.Context(), strings.NewReader(text.String()), parse.Options{OneCore: oneCore})
		if err == nil {
			err = parse.Check(t.Context(), r)
		}
		if err != nil || r.Counts().Records != records {
			t.Errorf("one core %t: %+v, %v", oneCore, r.Counts(), err)
		}
	}
}

func ExampleSeveralTablesError() {
	ctx, file := context.Background(), "item,qty\nnut,4\nbolt,5\n\norder,city,total\n1,Hull,9.50\n"
	r, err := parse.Open(ctx, strings.NewReader(file), parse.Options{})
	if err == nil {
		err = parse.Check(ctx, r)
	}
	if several, ok := errors.AsType[*parse.SeveralTablesError](err); ok {
		for _, table := range several.Tables {
			fmt.Println(table.Line, table.Names)
		}
	}
	// Output:
	// 1 [item qty]
	// 5 [order city total]
}
