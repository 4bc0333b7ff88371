"""Slack's file objects as neutral attachments."""

from adapters.messages import Attachment
from adapters.slack.api import Json
from adapters.text import file_name


def attachments_in(holder: Json) -> tuple[Attachment, ...]:
    """Of a message, or of a modal's file input."""
    return tuple(attachment_of(file) for file in holder.get("files") or ())


def attachment_of(file: Json) -> Attachment:
    external = bool(file.get("is_external")) or file.get("mode") == "external"
    is_whole = not external and file.get("file_access") != "check_file_info"
    url = file.get("url_private_download") or file.get("url_private") or ""
    return Attachment(
        id=file["id"],
        name=file_name(file.get("name") or file.get("title") or file["id"]),
        size=file.get("size"),
        media_type=file.get("mimetype") or "",
        url=url if is_whole else "",
        external=external,
        is_voice=file.get("subtype") == "slack_audio",
    )
