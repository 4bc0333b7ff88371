"""Why a file cannot be used, where several readers have the same reason."""

from diagram.core.notice import Notice, UserError


class BinaryError(UserError):
    """No kind of file that we read. In a folder or an archive, that is no fault."""


def damaged(name: str) -> UserError:
    return UserError(
        Notice("{name} is damaged or cut short. Save it anew and send it again.", name=name)
    )


def encrypted(name: str) -> UserError:
    return UserError(Notice("{name} is encrypted. Send a copy that needs no password.", name=name))


def too_large(name: str, megabytes: float) -> UserError:
    return UserError(
        Notice(
            "{name} is larger than the limit of {limit} MB. Use a part of it.",
            name=name,
            limit=f"{megabytes:g}",
        )
    )


def too_long(name: str, characters: int) -> UserError:
    return UserError(
        Notice(
            "With {name}, the text would pass the limit of {limit} characters. Use a part of it.",
            name=name,
            limit=characters,
        )
    )


def too_many_files(name: str, files: int) -> UserError:
    return UserError(
        Notice(
            "With {name}, there would be more than the limit of {limit} files. Choose fewer.",
            name=name,
            limit=files,
        )
    )


def unpacks_too_large(name: str, megabytes: float) -> UserError:
    return UserError(
        Notice(
            "With {name}, the files would pass the limit of {limit} MB unpacked. Use a part of it.",
            name=name,
            limit=f"{megabytes:g}",
        )
    )


def key_file(name: str) -> UserError:
    return UserError(
        Notice("I did not read {name}: files of its kind hold keys or passwords.", name=name)
    )


def inaccessible(name: str, error: OSError) -> UserError:
    return UserError(
        Notice("{name} cannot be read: {cause}.", name=name, cause=error.strerror or "")
    )


def entities(name: str) -> UserError:
    return UserError(
        Notice(
            "{name} defines XML entities, which I do not expand. Save it without its DOCTYPE.",
            name=name,
        )
    )


def unknown_kind(name: str) -> UserError:
    return BinaryError(
        Notice(
            "{name} is no kind of file that I read. Save it as PDF, DOCX, XLSX, text, PNG or JPEG.",
            name=name,
        )
    )


def malformed(name: str, line: int) -> UserError:
    return UserError(
        Notice(
            "{name} is cut short or malformed at line {line}. Mend it and send it again.",
            name=name,
            line=line,
        )
    )
