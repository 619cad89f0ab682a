#nullable disable
using System.Collections.Generic;
using Arena;
using Tickwire;
using UnityEngine;

public class ArenaBehaviour : MonoBehaviour
{
    public string address = "127.0.0.1:7777";
    public GameObject prefab;

    readonly List<GameObject> shown = new List<GameObject>();
    Client client;
    Column<Body> bodies;

    void Start()
    {
        client = new Client(address, new ClientOptions { Name = "ann" });
        bodies = client.OpenColumn<Body>(smooth: true);
    }

    void Update()
    {
        client.Poll();
        client.Send(new Move { X = Input.GetAxis("Horizontal"), Y = -Input.GetAxis("Vertical") });

        int count = 0;
        foreach (Body body in bodies.Rows)
        {
            if (count == shown.Count) shown.Add(Instantiate(prefab));
            shown[count++].transform.position = new Vector3((float)body.X, -(float)body.Y, 0);
        }
        for (int i = 0; i < shown.Count; i++) shown[i].SetActive(i < count);
    }

    void OnDestroy() => client?.Dispose();
}
