"""Column names and labels. The reader has no words of Finnish or Hungarian."""

_NAMES = """
role      | en               | terse     | de             | fr              | es               | fi          | hu
time      | Start time       | ts        | Beginn         | Début           | Inicio           | Alku        | Kezdet
date      | Date             | dt        | Datum          | Date            | Fecha            | Päivä       | Dátum
clock     | Time             | tm        | Uhrzeit        | Heure           | Hora             | Kello       | Óra
end       | End time         | end_ts    | Ende           | Fin             | Fin              | Loppu       | Vége
id        | Call ID          | callid    | Vorgangsnummer | N° appel        | Id llamada       | Tunniste    | Azonosító
row       | Row              | rownum    | Zeile          | Ligne           | Fila             | Rivi        | Sor
exported  | Exported on      | run_date  | Stand          | Extrait le      | Exportado        | Viety       | Exportálva
queue     | Queue            | skill     | Gruppe         | File            | Cola             | Jono        | Csoport
agent     | Agent ID         | agt       | Mitarbeiter    | Conseiller      | Agente           | Virkailija  | Kezelő
caller    | Caller number    | ani       | Rufnummer      | Appelant        | Teléfono         | Soittaja    | Hívó
customer  | Customer ID      | cust_no   | Kundennummer   | Client          | Cliente          | Asiakas     | Ügyfél
talk      | Talk time        | dur       | Gesprächsdauer | Durée           | Duración         | Kesto       | Hossz
size      | Passenger count  | qty       | Personen       | Personnes       | Personas         | Henkilöt    | Létszám
price     | Total            | amt       | Betrag         | Montant         | Importe          | Hinta       | Összeg
direction | Direction        | dir       | Richtung       | Sens            | Sentido          | Type        | Type
step      | Activity         | event     | Schritt        | Étape           | Paso             | Vaihe       | Lépés
count     | Calls offered    | NCO       | Anrufe         | Appels reçus    | Llamadas         | Puhelut     | Hívások
answered  | Calls answered   | NCH       | Angenommen     | Appels répondus | Atendidas        | Vastatut    | Fogadott
abandoned | Calls abandoned  | ABN       | Aufgelegt      | Abandons        | Abandonadas      | Luopuneet   | Elveszett
agents    | Total agents     | fte       | Agenten        | Effectif        | Agentes          | Henkilöstö  | Kezelők
mean talk | Avg talk         | AHT       | Mittlere Dauer | DMT             | TMO              | Keskiaika   | Átlag
level     | Service level %  | SL        | Servicelevel   | QS              | Nivel            | Palvelutaso | Szint
weather   | Temperature      | temp      | Temperatur     | Température     | Temperatura      | Lämpötila   | Hőfok
weekday   | Weekday          | dow       | Wochentag      | Jour sem        | Día semana       | Viikonpäivä | Hét napja
all       | All queues       | TOTAL     | Gesamt         | Toutes files    | Todas            | Yhteensä    | Összesen
in        | Inbound          | IN        | eingehend      | Entrant         | Entrante         | Incoming    | Inc
out       | Outbound         | OUT       | ausgehend      | Sortant         | Saliente         | Outgoing    | Out
"""  # noqa: E501

_HEADER, *_ROWS = (
    [cell.strip() for cell in line.split("|")] for line in _NAMES.strip().splitlines()
)

LANGUAGES = {
    language: {row[0]: row[index] for row in _ROWS}
    for index, language in enumerate(_HEADER)
    if index
}
