"""The page on which the organiser gives the event its face, and the routes of that face and its logo."""

from flask import Blueprint, Response, abort, render_template, request, send_file

from faro_table.game.branding import LOGO_ID
from faro_table.game.commands import MAX_NAME, MAX_THANKS
from faro_table.game.guests.commands import FacePart, SetFace
from faro_table.journal.guests import guests_in
from faro_table.journal.reader import read
from faro_table.reports import logos
from faro_table.reports.evenings import evenings
from faro_table.table.branding_view import face_view
from faro_table.table.view_types import FaceView
from faro_table.web.api.described import ANYONE, described
from faro_table.web.site import organiser_only, site

face_pages = Blueprint("face", __name__)


@face_pages.get("/face")
@organiser_only
def page() -> str:
    with read(site().folder.journal) as reader:
        *past, present = evenings(reader)
        last = guests_in(reader, past[-1].cuts[0] if past else 1, present.cuts[0]).face
    return render_template(
        "face.html",
        last=last,
        longest_name=MAX_NAME,
        longest_thanks=MAX_THANKS,
        upload={"bytes": logos.MOST_BYTES, "limit": logos.LIMIT},
    )


@face_pages.app_template_global("present_face")
@face_pages.get("/api/face")
@described("The event's name, logo, accent and thanks, as in the state.", who=ANYONE)
def face() -> FaceView:
    return face_view(site().table.state.face)


@face_pages.post("/api/face/logo")
@described("Make the body, a PNG, JPEG, WebP, GIF or BMP picture, the event's logo. For the organiser.")
@organiser_only
def upload_logo() -> FaceView:
    logo = logos.keep_logo(site().folder, request.get_data())
    return face_view(site().table.submit(SetFace(FacePart.LOGO, logo)).public.state.face)


@face_pages.get("/logos/<logo>.jpg")
def logo_picture(logo: str) -> Response:
    """Its name comes from its contents, so a browser may keep it for good."""
    if not (LOGO_ID.fullmatch(logo) and (file := logos.logo_file(site().folder, logo)).is_file()):
        abort(404)
    return send_file(file.absolute(), "image/jpeg", max_age=365 * 24 * 3600)
