"""Users' SQL over the store and the catalogue: tables built on demand, scripts, connections and export."""
