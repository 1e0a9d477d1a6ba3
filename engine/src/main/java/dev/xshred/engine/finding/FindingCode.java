package dev.xshred.engine.finding;

/**
 * Every code that a {@link Finding} can have. Ledgers and topics store them and users filter by them, so none may be
 * renamed. They are strings, not an enum, because a record or a ledger may hold a code written by another version.
 */
public final class FindingCode {
    // The document could not be read.
    public static final String NO_DOCUMENT = "no_document";
    public static final String UNREADABLE = "unreadable";
    public static final String NO_RECORDS = "no_records";
    public static final String MALFORMED = "malformed";
    public static final String XML_VERSION = "xml_version";
    public static final String DUPLICATE_SOURCE_KEY = "duplicate_source_key";
    public static final String LIMIT = "limit";

    // The Kafka record that should have carried the document.
    public static final String UNREADABLE_RECORD = "unreadable_record";
    public static final String UNSUPPORTED_EVENT = "unsupported_event";

    /** The document is within the limits, but does not fit a Kafka record. */
    public static final String RECORD_TOO_LARGE = "record_too_large";

    /** The source left a value out of an update because it had not changed. */
    public static final String UNAVAILABLE_VALUE = "unavailable_value";

    /** About a partition, not a document: records may have expired before they were read. */
    public static final String POSSIBLE_GAP = "possible_gap";

    // The document as a whole is not what the contract takes.
    public static final String WRONG_ROOT = "wrong_root";
    public static final String NO_CONTRACT = "no_contract";
    public static final String MISSING_SOURCE_COLUMN = "missing_source_column";
    public static final String SCHEMA = "schema";
    public static final String XSLT = "xslt";
    public static final String UNREAD = "unread";
    public static final String CHECK = "check";
    public static final String DUPLICATE_KEY = "duplicate_key";

    // One value.
    public static final String REQUIRED = "required";
    public static final String SEVERAL_VALUES = "several_values";
    public static final String INVALID = "invalid";
    public static final String INVALID_TEXT = "invalid_text";
    public static final String AMBIGUOUS = "ambiguous";
    public static final String UNKNOWN_CODE = "unknown_code";
    public static final String NOTHING_LEFT = "nothing_left";
    public static final String TOO_LONG = "too_long";
    public static final String TOO_PRECISE = "too_precise";
    public static final String OUT_OF_RANGE = "out_of_range";
    public static final String NOT_IN_CODE_PAGE = "not_in_code_page";

    // The target.
    public static final String KEY_TOO_LONG = "key_too_long";
    public static final String KEY_TAKEN = "key_taken";
    public static final String EXISTING_ROWS = "existing_rows";
    public static final String SHARED_ROW_DIFFERS = "shared_row_differs";
    public static final String REFUSED = "refused";
    public static final String DELETE_REFUSED = "delete_refused";

    private FindingCode() {}
}
