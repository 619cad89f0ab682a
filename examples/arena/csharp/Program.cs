// Plays arena: walks to the hill, and shoots at the nearest enemy. Usage: Archer [ADDRESS]
// Arena.cs comes from: tickwire-client schema ADDRESS --csharp
using System;
using Arena;
using Tickwire;

internal static class Program
{
    private static int Main(string[] arguments)
    {
        try
        {
            CloseReason end = Play(arguments.Length > 0 ? arguments[0] : "127.0.0.1:7777");
            Console.WriteLine(end.Text);
            return end.Code == CloseCode.Finished ? 0 : 1;
        }
        catch (TickwireException error)
        {
            Console.Error.WriteLine($"Archer: {error.Message}");
            return 1;
        }
    }

    private static CloseReason Play(string address)
    {
        using var client = new Client(address, new ClientOptions { Name = "ann" });
        Column<Body> bodies = client.OpenColumn<Body>(smooth: true);
        client.Predict<Body, Move>(Walk);
        client.OnEvent<Kill>(kill => Console.WriteLine($"{kill.Archer} felled {kill.Victim}"));
        client.OnEvent<RoundOver>(over => Console.WriteLine($"round {over.Round} is over"));

        while (client.Wait(TimeSpan.FromMilliseconds(100)))
        {
            if (!bodies.TryGet(client.Entity, out Body me)) continue;
            client.Send(new Move { X = 19.5 - me.X, Y = 7.5 - me.Y });
            if (NearestEnemy(client, bodies, me) is Body enemy)
            {
                client.Send(new Shoot { Angle = Math.Atan2(enemy.Y - me.Y, enemy.X - me.X) });
            }
        }
        return client.CloseReason!;
    }

    // As arena::walk, but it knows of no walls. The room's state corrects it there.
    private static void Walk(ref Body body, in Move move, in Step<Move> step)
    {
        double x = Math.Clamp(move.X, -1, 1), y = Math.Clamp(move.Y, -1, 1);
        double scale = 7.5 * step.Seconds / Math.Max(1, Math.Sqrt(x * x + y * y));
        body.X += x * scale;
        body.Y += y * scale;
    }

    private static Body? NearestEnemy(Client client, Column<Body> bodies, Body me)
    {
        Side side = client.Get<Archer>(client.Entity).Side;
        Body? nearest = null;
        double least = double.PositiveInfinity;
        foreach (var (entity, body) in bodies)
        {
            double distance = Math.Pow(body.X - me.X, 2) + Math.Pow(body.Y - me.Y, 2);
            if (distance >= least || !client.TryGet(entity, out Archer archer) || archer.Side == side) continue;
            (nearest, least) = (body, distance);
        }
        return nearest;
    }
}
